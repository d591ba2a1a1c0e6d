import json

import pytest

from docs_assistant.library.sites import scanning, site
from docs_assistant.wording import render
from tests.support.library import answer_to

TRANSLATED = "i18n/fr/docusaurus-plugin-content-docs"


def scanned(folder):
    return scanning.scan(site.describe(folder))


def docusaurus(options, listed=("3", "2"), pages=()):
    config = f"export default {{title: 'Acme', presets: [['classic', {{docs: {{{options}}}}}]]}}"
    folders = ("docs", "versioned_docs/version-3", "versioned_docs/version-2")
    return {
        "docusaurus.config.js": config,
        "versions.json": json.dumps(listed),
        **dict.fromkeys([*pages, *(f"{each}/a.md" for each in folders)], "Text."),
    }


@pytest.mark.parametrize(
    ("options", "listed", "current", "newest"),
    [
        ("", ["3", "2"], "next", "3"),
        ("lastVersion: 'current', versions: {current: {label: 'v4.2.0 (latest)'}}", ["3", "2"], "4.2.0", "4.2.0"),
        ("lastVersion: 'current', versions: {current: {path: '4.x'}}", ["3", "2"], "4.x", "4.x"),
        ("lastVersion: 'current'", ["3", "2"], "current", "current"),
        ("", ["4", "3", "2"], "4", "4"),
        ("versions: {current: {label: '4.0', path: ''}}", ["3", "2"], "4.0", "4.0"),
        ("versions: {current: {label: '4.0 🚧'}}", ["3", "2"], "4.0-dev", "3"),
        ("versions: {current: {label: '4.0.0-beta.2'}}", ["3", "2"], "4.0.0-beta.2", "3"),
        ("versions: {current: {label: 'Canary', banner: 'none'}}", ["3", "2"], "next", "3"),
        ("lastVersion: '2'", ["3", "2"], "next", "2"),
        ("", {"broken": 1}, "next", "3"),
    ],
)
def test_docusaurus_settings_name_the_current_version(indexed, options, listed, current, newest):
    library = indexed(docusaurus(options, listed))
    assert scanning.scan(library.site).folder_versions["docs/a.md"] == current
    assert (library.versions.newest, library.versions.resolve("latest")) == (newest, newest)
    assert library.versions.resolve("next") == current
    assert library.versions.resolve("3")


def test_translations_have_versions_and_posts_have_none(write):
    pages = [f"{TRANSLATED}/current/a.md", f"{TRANSLATED}/version-2/a.md", "blog/releases/3.1/index.md"]
    pages += ["community/v1/charter.md", "versioned_docs_archived/version-1/a.md"]
    options = "lastVersion: 'current', versions: {current: {label: '4.2.0'}}"
    files = {f"website/{name}": text for name, text in docusaurus(options, pages=pages).items()}
    for inside, prefix in (("website", ""), ("", "website/")):
        found = scanned(write(files) / inside).folder_versions
        assert [found.get(prefix + page) for page in pages] == ["4.2.0", "2", None, None, "1"]


def test_whoever_runs_the_current_release_is_answered_from_its_manual(indexed):
    files = docusaurus("lastVersion: 'current', versions: {current: {label: '4.2.0'}}")
    for page, command in (
        ("docs/start.md", "serve"),
        ("versioned_docs/version-3/start.md", "up"),
        ("README.md", "dev"),
    ):
        files[page] = f"# Start\n\nStart the server with `acme {command}`."
    library = indexed(files | {"blog/2019-01-05-hello.md": "# Hello\n\nStart the server with `acme go`."})
    for typed in ("4", "4.0", "4.2.3"):
        assert "acme serve" in render(answer_to(library, "how do I start the server", library.checked_version(typed)))


def test_the_settings_file_may_name_the_current_version(write):
    files = docusaurus("") | {"docs-assistant.toml": 'versions = ["2", "3", "4"]'}
    assert scanned(write(files)).folder_versions["docs/a.md"] == "4"


@pytest.mark.parametrize(
    ("folders", "versions"),
    [
        (["v1", "v2.0-beta", "nightly", "master"], {"1", "2.0-beta", "nightly", "master"}),
        (["stable", "canary"], {"stable", "canary"}),
        (["dev", "beta", "guide"], set()),
        (["news/1.1", "news/1.2", "api/v1beta1"], set()),
    ],
)
def test_which_folders_are_versions(write, folders, versions):
    assert set(scanned(write({f"{each}/a.md": "" for each in folders})).folder_versions.values()) == versions


CHORES = ["README.md", "CONTRIBUTING.md", "static/old.html"]


@pytest.mark.parametrize(
    ("settings", "kept", "left_out"),
    [
        ({"docusaurus.config.js": ""}, ["docs/README.md", "blog/a.md"], [*CHORES, "src/theme/notes.md"]),
        ({"hugo.toml": ""}, ["content/a.md"], [*CHORES, "layouts/single.html", "themes/plain/README.md"]),
        ({"mkdocs.yml": ""}, ["README.md", "docs/a.md"], ["site/a/index.html"]),
        ({"docusaurus.config.js": "x = {presets: [['', {docs: {path: '.'}}]]}"}, ["README.md", "src/a.md"], []),
        ({"hugo.toml": ""}, ["README.md"], []),
    ],
)
def test_a_websites_own_files_are_not_its_manual(write, settings, kept, left_out):
    listing = scanned(write(settings | dict.fromkeys(kept + left_out, "Text.")))
    assert set(listing.stamps) == set(kept)
    assert set(listing.skipped) == {each.partition("/")[0] for each in left_out}


def test_files_that_may_be_docs_and_have_no_reader_are_counted(write):
    docs = ["a.docx", "old/B.DOCX", "notes.org", "acme.1", "INSTALL", "draft.odt"]
    others = ["a.md", "logo.png", "x.woff2", "app.js", "yarn.lock", "Makefile", "LICENSE", "robots.txt", "_part.md"]
    files = dict.fromkeys([*docs, *others, ".hidden.tex", "node_modules/x.pod"], "")
    listing = scanned(write(files | {"docs-assistant.toml": 'exclude = ["*.odt"]'}))
    assert listing.unread == {".docx": 2, ".org": 1, ".1": 1, "no extension": 1}
