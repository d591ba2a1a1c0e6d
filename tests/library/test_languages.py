import pytest

from docs_assistant.library.questions.query import Question
from docs_assistant.library.sites import languages, site

DOCUSAURUS = "i18n/fr/docusaurus-plugin-content-"


@pytest.mark.parametrize(
    ("originals", "translated", "default"),
    [
        ("en/a.md ja/only.md", "ja/a.md pt-BR/a.md zh_CN/a.mdx it/a.md", ""),
        ("ja/a.md", "en/a.md", "ja-jp"),
        ("index.md guide/a.md", "ko/index.md ko/guide/a.md it/guide/a.md", "en-us"),
        ("index.md en/index.md en/a.md en/b.md", "de/index.md de/a.md", ""),
        ("a.md", "zh-tw/a.md en/a.md", "zh-cn"),
        ("v1/docs/en/a.md v2/docs/en/a.md v3/docs/es/a.md", "v1/docs/es/a.md v2/docs/es/a.md", ""),
        ("docs/a.mdx blog/b.md", f"{DOCUSAURUS}docs/current/a.md {DOCUSAURUS}blog/b.md", "en"),
        (f"versioned_docs/version-2/a.md {DOCUSAURUS}docs/version-1/a.md", f"{DOCUSAURUS}docs/version-2/a.md", ""),
        ("4.0/team/a.md", f"4.0/{DOCUSAURUS}docs-team/current/a.md", ""),
        ("content/en/_index.md", "content/no/_index.md", ""),
        ("content.en/a.md", "content.ru/a.md", ""),
        ("a.md b/_index.en.md", "a.fr.md b/_index.fr.md", ""),
        ("README.md", "README.zh-CN.md README_ja.md README.it.md", ""),
        ("a.md", "translations/de/a.md", ""),
        ("ru/a.md ru/b.md", "pl/a.md", ""),
        ("index.md it/index.md it/laptops.md hr/index.md ml/index.md id/index.md", "", ""),
        ("sdk/go/a.md sdk/cs/a.md sdk/pl/a.md sdk/ts/a.md a.md cli/a.md ci/a.md", "", ""),
        ("setup.md ml/setup.md ml/training.md user.md user-id.md node.md node.js.md", "", ""),
    ],
)
def test_translations_are_told_by_their_paths(originals, translated, default):
    _, others = languages.of_pages([*translated.split(), *originals.split()], default)
    assert {path for path, each in others.items() if each.original != path} == set(translated.split())


@pytest.mark.parametrize(
    ("file", "text", "language"),
    [
        ("docusaurus.config.js", "export default {i18n: {defaultLocale: 'pt-BR', locales: ['en']}}", "pt-br"),
        (".vitepress/config.ts", "locales: {en: {lang: 'en'}, root: {label: 'x', lang: 'zh-CN'}}", "zh-cn"),
        ("hugo.toml", "title = 'x'\ndefaultContentLanguage = 'de'\n", "de"),
        ("hugo.yaml", "defaultContentLanguageInSubdir: true\ndefaultContentLanguage: fr\n", "fr"),
        ("mkdocs.yml", "plugins:\n  - i18n:\n      languages:\n        - locale: en\n          name: English\n"
         "        - locale: es\n          default: true\n", "es"),
        ("conf.py", "language = 'ja'\n", "ja"),
        ("mkdocs.yml", "site_name: x\n", ""),
    ],
)  # fmt: skip
def test_the_generator_names_the_default(write, file, text, language):
    assert languages.default_of(site.describe(write({file: text}))) == language


def translated(library):
    with library.evidence(Question("any")) as evidence:
        return [page.path for page in evidence.index.pages() if page.is_translation]


def test_the_index_follows_originals_that_come_and_go(indexed, write):
    library = indexed({"de/a.md": "# Start\n\nStarte den Dienst.", "b.md": "# B\n\nOther matters."})
    assert translated(library) == []
    original = write({"a.md": "# Start\n\nStart the service."}) / "a.md"
    library.refresh()
    assert translated(library) == ["de/a.md"]
    original.unlink()
    library.refresh()
    assert translated(library) == []


def test_a_folder_of_english_pages_is_no_language_whatever_it_mirrors(indexed):
    pages = {
        "setup.md": "Install the tool.",
        "ml/setup.md": "Install the GPU driver.",
        "it/setup.md": "Installa tutto.",
    }
    assert translated(indexed(pages)) == ["it/setup.md"]
