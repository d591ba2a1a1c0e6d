from dataclasses import replace
from pathlib import Path

import pytest

from docs_assistant.library.pages import links
from docs_assistant.library.readers.document import Block
from docs_assistant.library.sites import site
from docs_assistant.library.sites.generators import Generator
from docs_assistant.library.splitting.passages import Passage

URL, FORGE = "https://otter.test", "https://forge.test/otter/blob/main/docs"
MKDOCS = f"site_url: {URL}/\n"
HUGO = f'baseURL = "{URL}/"\n[permalinks]\nblog = "/:year/:slug/"\n[languages.zh]\ncontentDir = "content/chinese"'
JEKYLL = f"url: {URL}\nbaseurl: /help\n"
VITEPRESS = f"export default {{sitemap: {{hostname: '{URL}'}}, base: '/v/', rewrites: {{'en/:rest*': ':rest*'}}"
DOCUSAURUS = {
    "docusaurus.config.js": f"""export default {{url: '{URL}', baseUrl: '/o/',
        presets: [['classic', {{docs: {{versions: {{1: {{path: 'v1'}}}}}}}}]],
        plugins: [['@docusaurus/plugin-content-docs', {{id: 'team', path: 'people', routeBasePath: '/'}}]]}}""",
    "versions.json": '["2", "1"]',
    "versioned_docs/version-2/a.md": "",
    "versioned_docs/version-1/a.md": "",
}
ANTORA = {"antora.yml": "name: otter\nversion: '2.1'", "antora-playbook.yml": f"site:\n  url: {URL}"}


@pytest.mark.parametrize(
    ("files", "page", "front_matter", "path"),
    [
        ({"mkdocs.yml": MKDOCS}, "docs/how to/save.md", {}, "/how%20to/save/"),
        ({"mkdocs.yml": MKDOCS}, "docs/README.md", {}, "/"),
        ({"mkdocs.yml": MKDOCS}, "docs/paper.pdf", {}, "/paper.pdf"),
        ({"mkdocs.yml": MKDOCS + "docs_dir: text\nuse_directory_urls: false"}, "text/a.md", {}, "/a.html"),
        ({"mkdocs.yml": MKDOCS + "extra:\n  version:\n    provider: mike"}, "docs/a.md", {}, "/latest/a/"),
        ({"mkdocs.yml": MKDOCS + "plugins:\n- i18n:\n    languages: [{locale: fr}]"}, "docs/a.fr.md", {}, "/fr/a/"),
        ({"conf.py": f"html_baseurl = '{URL}/en/'"}, "use/a.rst", {}, "/en/use/a.html"),
        (DOCUSAURUS, "docs/02-use/01-save.md", {}, "/o/docs/next/use/save"),
        (DOCUSAURUS, "docs/2024-01-notes.md", {}, "/o/docs/next/2024-01-notes"),
        (DOCUSAURUS, "versioned_docs/version-2/use/use.mdx", {"id": "x"}, "/o/docs/use/"),
        (DOCUSAURUS, "versioned_docs/version-2/use/a.md", {"id": "save"}, "/o/docs/use/save"),
        (DOCUSAURUS, "versioned_docs/version-1/use/a.md", {"slug": "/start"}, "/o/docs/v1/start"),
        (DOCUSAURUS, "i18n/fr/docusaurus-plugin-content-docs/version-1/u/a.md", {"slug": "b"}, "/o/fr/docs/v1/u/b"),
        (DOCUSAURUS, "people/owners.md", {}, "/o/owners"),
        (DOCUSAURUS, "blog/2021-03-04-hello/index.md", {}, "/o/blog/2021/03/04/hello"),
        ({"hugo.toml": HUGO}, "content/en/Docs/_index.md", {}, "/docs/"),
        ({"hugo.toml": HUGO}, "content/chinese/docs/a/index.md", {"slug": "b"}, "/zh/docs/b/"),
        ({"hugo.toml": HUGO}, "content/My Page.fr.md", {}, "/fr/my-page/"),
        ({"hugo.toml": HUGO}, "content/a.md", {"url": "/../b.html"}, "/b.html"),
        ({"hugo.toml": HUGO}, "content/blog/a.md", {"title": "Hi, all", "date": "2020-01-02"}, "/2020/hi-all/"),
        ({".vitepress/config.ts": VITEPRESS + "}"}, "en/use/a.md", {}, "/v/use/a.html"),
        ({".vitepress/config.ts": VITEPRESS + ", cleanUrls: true}"}, "fr/a.md", {}, "/v/fr/a"),
        ({"book.toml": '[output.html]\ncname = "otter.test"'}, "src/use/README.md", {}, "/use/index.html"),
        ({"_config.yml": JEKYLL}, "docs/a.md", {}, "/help/docs/a.html"),
        ({"_config.yml": JEKYLL}, "docs/a.md", {"permalink": "/start/"}, "/help/start/"),
        ({"_config.yml": JEKYLL + "permalink: pretty"}, "_guides/a.md", {}, "/help/guides/a/"),
        ({"_config.yml": JEKYLL}, "_posts/2020-01-02-hi.md", {}, "/help/2020/01/02/hi.html"),
        (ANTORA, "modules/ROOT/pages/a.adoc", {}, "/otter/2.1/a.html"),
        (ANTORA, "modules/cli/pages/use/a.adoc", {}, "/otter/2.1/cli/use/a.html"),
        ({"astro.config.ts": f"x({{site: '{URL}', y: starlight()}})"}, "src/content/docs/A b.md", {}, "/a-b/"),
    ],
)
def test_a_pages_address_follows_its_generator_from_any_folder(write, files, page, front_matter, path):
    file = write(files | {page: ""}) / page
    for folder in (file.parent, file.parents[page.count("/")]):
        assert links.address(site.describe(folder), file.relative_to(folder).as_posix(), front_matter) == URL + path


def test_a_given_url_wins_and_may_be_the_manuals_own(write):
    described = site.describe(write(DOCUSAURUS | {"docs-assistant.toml": 'url = "https://me:pw@b.test/docs/?key=1"'}))
    assert links.address(described, "versioned_docs/version-1/a.md", {}) == "https://b.test/docs/v1/a"


def test_with_no_generator_a_page_is_found_by_its_path():
    plain = site.Site(Path("/otter"), "otter", url=f"{URL}/")
    pages = {"use/a.md": "/use/a", "use/README.md": "/use/", "a.rst": "/a.html", "a.html": "/a.html"}
    assert {page: links.address(plain, page, {}).removeprefix(URL) for page in pages} == pages


def test_what_the_site_does_not_show_is_linked_to_on_the_forge(write):
    described = site.describe(write({"mkdocs.yml": MKDOCS, "docs/a.md": ""}))
    assert links.address(described, "NOTES.md", {}) == ""
    assert links.address(replace(described, forge=FORGE), "NOTES.md", {}) == f"{FORGE}/NOTES.md"


@pytest.mark.parametrize("url", ["http://localhost:3000", "/", "javascript:alert(1)", "https://a b"])
def test_settings_that_name_no_public_address_give_no_link(write, url):
    assert site.describe(write({"mkdocs.yml": f"site_url: {url}"})).url == ""


def passage(page, heading="Otter > 2. Café & `otter.toml`", **block):
    return Passage(page, heading.replace("`", ""), (Block("text", 12, "Text.", **block),))


@pytest.mark.parametrize(
    ("kind", "page", "anchor"),
    [
        ("mkdocs", "a.md", "2-cafe-ottertoml"),
        ("sphinx", "a.rst", "cafe-otter-toml"),
        ("docusaurus", "a.md", "2-caf%C3%A9--ottertoml"),
        ("vitepress", "a.md", "_2-cafe-otter-toml"),
        ("antora", "a.adoc", "_2_caf%C3%A9_otter_toml"),
    ],
)
def test_a_headings_anchor_follows_the_generator(tmp_path, kind, page, anchor):
    built = site.Site(tmp_path, "otter", generator=Generator(kind, tmp_path / "settings.yml", tmp_path))
    assert links.to_section(built, URL, passage(page)) == f"{URL}#{anchor}"
    assert links.to_section(built, URL, passage(page, anchor="own")) == f"{URL}#own"
    assert links.to_section(built, URL, passage(page, "Otter")) == URL


@pytest.mark.parametrize(
    ("cited", "ending"),
    [
        (passage("a.md", anchor="own"), "a.md#2-caf%C3%A9--ottertoml"),
        (passage("a.txt"), "a.txt#L12"),
        (passage("a.rst"), "a.rst?plain=1#L12"),
        (passage("a.pdf"), "a.pdf#page=12"),
        (passage("use/a.md", source="parts/run.sh"), "parts/run.sh#L12"),
    ],
)
def test_on_a_forge_markdown_is_linked_by_heading_and_the_rest_by_line(cited, ending):
    forged = site.Site(Path("/otter"), "otter", forge=FORGE)
    assert links.to_section(forged, links.address(forged, cited.host, {}), cited) == f"{FORGE}/{ending}"


@pytest.mark.parametrize(
    ("address", "link"),
    [
        ("https://me:pw@otter.test/a?page=2#old", f"{URL}/a?page=2#own"),
        (f"{URL}/a?access_token=Zq81xK2mPw7Lr5Tn", f"{URL}/a#own"),
        (f"{URL}/a\x1b]8;;", ""),
        ("file:///otter/a.html", ""),
    ],
)
def test_a_crawled_pages_link_holds_no_credential_or_control_character(address, link):
    assert links.to_section(site.Site(Path("/otter"), "otter"), address, passage("a.html", anchor="own")) == link
