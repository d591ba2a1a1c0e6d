import pytest

from docs_assistant.errors import InputError
from docs_assistant.library.sites import script_settings, site


def titled(title):
    return {"mkdocs.yml": f'site_name: "{title}"', "docs/a.md": ""}


@pytest.mark.parametrize(
    ("title", "product"),
    [
        ("Mind the Docs", "Mind the Docs"),
        ("The Otter Book", "Otter"),
        ("The Otter Programming Language", "The Otter Programming Language"),
        ("Otter Developer Documentation", "Otter"),
        ("Otter's user guide", "Otter"),
        ("Otter 2.1 documentation", "Otter"),
        ("Otter | Backups that float", "Otter"),
        ("Otter: backups that float", "Otter"),
        ("Otter, the backup tool", "Otter"),
        ("Docs — Otter", "Otter"),
        ("🦦 Welcome to Otter™!", "Otter"),
        ("Documentation for Otter Cloud", "Otter Cloud"),
        ("Otter 中文文档", "Otter"),
        ("docs.otter.dev", "otter"),
        ("Otter.js", "Otter.js"),
        ("Next", "Next"),
        ("User Guide", "acme"),
        ("My Docs", "acme"),
    ],
)
def test_a_sites_title_gives_the_name_that_people_say(write, title, product):
    assert site.describe(write(titled(title)) / "docs").product == product


@pytest.mark.parametrize(
    ("folder", "product"),
    [
        ("otter/ja", "otter"),
        ("otter/i18n/pt-BR/docs", "otter"),
        ("otter/docs/nightly", "otter"),
        ("otter-www/docs", "otter"),
        ("otter_docs-main", "otter"),
        ("otter.github.io", "otter"),
        ("docs.otter.dev/content/zh-Hans", "otter"),
        ("mind-the-docs", "mind-the-docs"),
        ("otter.js", "otter.js"),
        ("company/hr", "hr"),
    ],
)
def test_without_a_title_a_folder_gives_the_name(write, folder, product):
    assert site.describe(write({f"{folder}/a.md": ""}) / folder).product == product


@pytest.mark.parametrize(
    ("files", "inside"),
    [
        ({"config/_default/hugo.yaml": "title: Otter"}, "content/fr"),
        ({"hugo.toml": '[[menu.main]]\ntitle = "Blog"\n[languages.en]\ntitle = "Otter"'}, "content"),
        ({"config/_default/config.toml": "", "config/_default/languages.toml": '[en]\ntitle = "Otter"'}, "content"),
        ({"_config.yml": "footer:\n  title: Links\ntitle: >-\n  Otter\n"}, "docs"),
        ({"mkdocs.yml": "site_name: !ENV [NAME, Otter]\nx: !!python/name:a.b"}, "docs/how-to/backups"),
        ({"book.toml": '[book]\ntitle = "Otter"'}, "src"),
        ({"docs/antora.yml": "name: ot\ntitle: Otter"}, "docs/modules/ROOT/pages"),
        ({"docs/.vitepress/config.mts": "export default make({themeConfig: {title: 'Menu'}, title: 'Otter'})"}, "docs"),
        ({"docusaurus.config.js": "const f = {title: 'More'}\nmodule.exports = {title: 'Otter', url: ''}"}, "docs"),
        ({"astro.config.mjs": "export default {integrations: [starlight({title: 'Otter'})]}"}, "src/content/docs"),
        ({"website/docusaurus.config.js": "export default {title: 'Otter', x: {path: '../docs'}}"}, "docs"),
        ({"mkdocs.yml": "site_name: Otter".encode("utf-16")}, "docs"),
    ],
)
def test_each_generators_own_title_is_found(write, files, inside):
    assert site.describe(write(files | {f"{inside}/a.md": ""}) / inside).product == "Otter"


@pytest.mark.parametrize(
    "files",
    [
        {"config.yaml": "title: Dashboard"},
        {"_config.yml": "nav:\n  title: Menu"},
        {"mkdocs.yml": "site_name: " + "[" * 50_000},
        {"hugo.toml": "title = "},
        {"docusaurus.config.js": "{(" * 20_000},
        {"docusaurus.config.js": "export default {title: {a: 1}, presets: [1, [2]], url: ['x']} ) } '"},
    ],
)
def test_settings_that_are_broken_or_anothers_give_no_name(write, files):
    assert site.describe(write(files | {"docs/a.md": ""}) / "docs").product == "acme"


@pytest.mark.parametrize(
    ("files", "inside", "former"),
    [
        (titled("Mind the Docs"), "docs", ("mind_the",)),
        (titled("Otter"), "docs", ()),
        ({"ja/a.md": ""}, "ja", ("ja",)),
        ({"_config.yml": "nav:\n  title: Menu\ntitle: Otter"}, "", ("menu",)),
        ({"ja/docs-assistant.toml": 'product = "Otter"'}, "ja", ()),
    ],
)
def test_the_name_that_the_first_release_gave_is_kept(write, files, inside, former):
    assert site.describe(write(files) / inside).former_slugs == former


def test_a_scripts_plain_values_are_read_and_the_rest_is_passed_over():
    text = """
    import type { Config } from 'x'  // it's { a comment
    const title = "Otter's", unused = 1
    const host: string = process.env.HOST ?? 'otter.test'
    export default async function make(): Promise<Config> {
      return {
        title, /* url: 'no' */ url: `https://${host}`,
        edit: ({ path }) => { return path.replace(/['"{]/g, '') },
        baseUrl: isPreview ? '/preview/' : '/', computed: base + '/x',
        "list": [require.resolve('a'), ({ 3: true } satisfies Options)],
      }
    }"""
    found = script_settings.read(text, ["title", "url"])
    assert (found["title"], found["url"], found["baseUrl"]) == ("Otter's", "https://otter.test", "/")
    assert (found["computed"], found["list"]) == (None, [None, {"3": "true"}])


@pytest.mark.parametrize("url", ["otter.test", "ftp://me:hunter2@otter.test", "https://otter.test/\\u001b[0m"])
def test_a_url_that_is_no_web_address_is_refused_and_not_repeated(write, url):
    with pytest.raises(InputError, match="url is not a web address") as refused:
        site.describe(write({"docs-assistant.toml": f'url = "{url}"'}))
    assert "otter.test" not in str(refused.value)
