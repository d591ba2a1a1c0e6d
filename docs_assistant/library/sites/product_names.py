"""A product's name as people would say it, from its site's title or from the folders around its docs."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from docs_assistant.library import versions
from docs_assistant.library.sites.generators import Generator, as_text, within
from docs_assistant.text.strings import identifier
from docs_assistant.text.version_numbers import UNRELEASED

_LANGUAGES = (
    "af|ar|az|bg|bn|ca|cn|cs|da|de|el|en|es|et|eu|fa|fi|fr|gl|he|hi|hu|hy|id|it|ja|jp|ka|kk|km|ko|kr|lt|lv|ms|nb|nl|"
    "no|pl|pt|ro|ru|sk|sl|sq|sr|sv|sw|ta|te|th|tr|uk|ur|uz|vi|zh"
)
_PLACEHOLDER = re.compile(r"(?i)home|welcome|pages|content|latest|my (?:new )?(?:hugo |awesome )?(?:site|docs|book)|my")
_GENERIC = re.compile(
    r"[._]?(?:docs?|documentation|pages|content|src|source|site|website|www|wiki|manual|guides?|book|html|build|public|"
    r"help|reference|handbook|versions|versioned_docs|i18n|locales?|translations|docusaurus-plugin-.+|"
    r"(?:user|dev|developer)s?[-_ ]?(?:guide|docs|manual)|docs?[-_]?(?:site|src|source)|"
    rf"{'|'.join(UNRELEASED)}|(?:{_LANGUAGES})(?:[-_](?:[a-z]{{2}}|han[st]|latn|cyrl|419)){{0,2}})",
    re.IGNORECASE,
)
_DOCS = (
    r"(?:(?:the|official|online|technical|product|project|developers?|dev|user(?:'?s'?)?|admin|api|reference) )*"
    r"(?:docs?|documentation|manual|guides?|handbook|book|wiki|(?:web|docs? ?)?site|reference|help(?: cent(?:er|re))?|"
    r"knowledge base|dokumentation|documentación|documentação|documentazione|документация|문서)"
)
_BEFORE_NAME = re.compile(rf"(?i)^(?:welcome to |{_DOCS} (?:for|of|de|di|für) )+")
# In "Read the Docs" the last word is part of the name.
_AFTER_NAME = re.compile(
    rf"(?i)(?:the )?(.+?)(?<!\bthe)(?:(?:['’]s)? (?!the ){_DOCS})+|(.+?) ?(?:官方|中文)*(?:文档|文檔|ドキュメント)"
)
_TAGLINE = re.compile(r"\s+[-·•»/]\s+|\s*[|–—｜：]\s*|:+\s+|,\s+(?=[a-z]|An? |The )|\s+\(")
_VERSION = re.compile(r" (?:v\d+|v?\d+\.[\dx]+)[\w.-]*$")
_DOMAIN = re.compile(
    r"(?:(?:docs?|www|developers?|help|wiki)\.)*([a-z\d-]+)(?:\.git(?:hub|lab)|\.readthedocs|\.co)?"
    r"\.(?:com|org|net|io|dev|app|ai|co|sh|info|tech|cloud|xyz|page|eu|de|fr|uk|jp|cn)"
)
_FOLDER_ENDING = re.compile(
    r"(?i)(?<![-_]the)(?:[-_. ](?:docs?|documentation|www|(?:web|docs?)?site|wiki|manual|handbook|book|guide|help|"
    r"git|main|master|v?\d+(?:\.\d+)+))+$"
)
_TITLE_KEYS: dict[str, list[tuple[str, ...]]] = {
    "mkdocs": [("site_name",)],
    "sphinx": [("project",), ("html_title",)],
    "mdbook": [("book", "title"), ("title",)],
    "antora": [("title",), ("name",)],
    "jekyll": [("title",), ("name",)],
    "docusaurus": [("title",), ("themeConfig", "navbar", "title")],
    "vitepress": [("title",), ("locales", "root", "title"), ("themeConfig", "siteTitle")],
    "vuepress": [("title",), ("locales", "/", "title")],
}


def slug_of(name: str) -> str:
    """As it stands in state keys, tool names and paths."""
    return identifier(name)[:48]


def is_generic(name: str) -> bool:
    """Whether a folder's name says what the docs are, and not whose: `docs`, `ja`, `v2`."""
    return bool(_GENERIC.fullmatch(name) or versions.of_folder(name))


def of(root: Path, generator: Generator | None) -> str:
    """The site's own name, else that of the nearest folder that has one."""
    if generator and (title := next(filter(None, map(_from_title, _titles(generator))), "")):
        return title
    around = generator.folder if generator and root.is_relative_to(generator.folder) else root
    return next(filter(None, map(_from_folder, reversed(around.parts[1:]))), "docs")


def _titles(generator: Generator) -> Iterator[str]:
    for keys in _TITLE_KEYS.get(generator.kind, [("title",)]):
        yield generator.value(*keys)
    if generator.kind == "hugo":
        language = generator.value("defaultContentLanguage") or "en"
        yield generator.value("languages", language, "title")
        for file in sorted(generator.folder.glob("config/_default/languages.*")):
            settings = Generator("hugo", file, generator.folder).settings
            yield as_text(within(settings if f".{language}." in file.name else within(settings, language), "title"))
    if generator.kind == "starlight" and isinstance(integrations := generator.get("integrations"), list):
        yield from (as_text(within(each, "title") or "") for each in integrations)


def _from_title(title: str) -> str:
    plain = "".join(each for each in re.sub("<[^<>]*>", "", title[:200]) if not _is_ornament(each))
    for piece in _TAGLINE.split(" ".join(plain.split())):
        name = _VERSION.sub("", _BEFORE_NAME.sub("", piece.strip(" !)")))
        if re.fullmatch(f"(?i){_DOCS}", name):
            continue
        if match := _AFTER_NAME.fullmatch(name):
            name = _VERSION.sub("", match[1] or match[2])
        name = _bare(name) if name.islower() and " " not in name else name
        if name and not _PLACEHOLDER.fullmatch(name) and not versions.of_folder(name):
            return name
    return ""


def _from_folder(name: str) -> str:
    return "" if is_generic(name) or is_generic(_bare(name)) else _bare(name)


def _bare(name: str) -> str:
    """Of a repository or a domain: `acme-docs` and `docs.acme.dev` give `acme`."""
    name = _FOLDER_ENDING.sub("", name)
    return _FOLDER_ENDING.sub("", match[1]) if (match := _DOMAIN.fullmatch(name)) else name


def _is_ornament(character: str) -> bool:
    """An emoji, or a sign such as ™."""
    return unicodedata.category(character) in ("So", "Cf") or character == "\ufe0f"
