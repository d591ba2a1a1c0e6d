"""Which language each page of a site is in, and which pages translate another. Paths tell nearly all of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from docs_assistant.library.sites.scanning import MAX_PAGES
from docs_assistant.library.sites.site import Site

ENGLISH = "en"
_PLAIN_CODES = frozenset("ar bn cn de el en es fa fi fr he hi hu ja jp ko nl pt ro ru sv th tr vi zh".split())  # noqa: SIM905
_DOUBTFUL_CODES = frozenset(
    """af am az be bg bs ca cs cy da eo et eu fil ga gl gu hr hy id is it ka kk km kn kr ku lo lt lv mk ml mn mr ms my
    nb ne nn no pa pl si sk sl sq sr sw ta te tg tl tw ua ug uk ur uz""".split()  # noqa: SIM905
)
"""A folder with such a name is as likely to be a department's, a country's or a programming language's."""
_COUNTRIES = {"cn": "zh-cn", "tw": "zh-tw", "jp": "ja", "kr": "ko", "ua": "uk"}
_CODE = r"(?P<code>[a-z]{2,3}(?:[-_](?:hans|hant|latn|cyrl))?(?:[-_](?:[a-z]{2}|419))?)"
_FOLDER = re.compile(rf"(?:(?P<kept>content)\.)?{_CODE}")
_SUFFIX = re.compile(rf"(?P<name>readme(?=[-_])|.+?(?=\.))[-_.]{_CODE}")
_DOCUSAURUS = re.compile(
    r"(?P<above>(?:.*/)?)i18n/(?P<code>[\w-]+)/docusaurus-plugin-content-(?P<plugin>docs|blog|pages)(?:-(?P<id>[^/]+))?/"
    r"(?:current/|(?P<version>version-[^/]+/))?(?P<rest>.+)"
)
_HOLDS_TRANSLATIONS = ("i18n", "l10n", "lang", "langs", "languages", "locale", "locales", "translations")
_FRONT_PAGE = re.compile(r"(?<![^/])(?:_?index|readme)$")
_ENGLISH_WORD = re.compile(r"(?i)\b(?:the|and|of|to|with|for|you|your|is|are|it|this|that|from|when|how)\b")
_NAMED_IN = {
    "docusaurus": r"""\bdefaultLocale["']?\s*:\s*["'`]([\w-]+)""",
    "vitepress": r"""\broot["']?\s*:\s*\{[^{}]*?\blang["']?\s*:\s*["'`]([\w-]+)""",
    "hugo": r"""(?im)^\W*defaultContentLanguage\W+([\w-]+)""",
    "sphinx": r"""(?m)^language\s*=\s*u?["']([\w-]+)""",
    "mdbook": r"""(?m)^language\s*=\s*["']([\w-]+)""",
    "jekyll": r"""(?m)^(?:default_lang|lang):\s*["']?([\w-]+)""",
    "mkdocs": r"""(?m)^\s+default_language:\s*["']?([\w-]+)|\blocale:\s*["']?([\w-]+).*\n(?:\s+\w+:.*\n)*?"""
    r"\s+default:\s*true",
}


class PageLanguage(NamedTuple):
    language: str
    """In lower case, like `pt-br`. Empty for the site's default language."""
    original: str
    """The page that it translates, or itself."""


class _Mark(NamedTuple):
    """Something in a page's path that may name its language."""

    place: str
    """The folder that it stands in, or the kind of mark."""
    code: str
    subject: str
    """The path without it, which is the same for all of a page's translations."""


def default_of(site: Site) -> str:
    """The language that the generator's settings name as the default; empty if they name none."""
    pattern = _NAMED_IN.get(site.generator.kind) if site.generator else None
    match = re.search(pattern, site.generator.text) if pattern and site.generator else None
    return _code(next(filter(None, match.groups()))) if match else ""


def of_pages(
    paths: Iterable[str], default: str = "", in_english: Collection[str] = ()
) -> tuple[str, dict[str, PageLanguage]]:
    """The default language, which is empty if nothing names it, and the pages that are in another.
    `in_english` are pages whose text is known to be."""
    marks = {path: _marks(path) for path in paths}
    real = _real_marks(marks, in_english) if any(marks.values()) else set()
    marked = {path: mark for path, own in marks.items() for mark in reversed(own) if mark[:2] in real}
    if not marked:
        return default, {}
    unmarked = {_subject(path): path for path in marks if path not in marked}
    sizes = Counter(mark.code for mark in marked.values())
    default = _default(default, sizes, len(unmarked.keys() & {mark.subject for mark in marked.values()}))
    originals = dict(unmarked)
    precedence = {code: (code != default, base(code) != ENGLISH, -size, code) for code, size in sizes.items()}
    for path in sorted(marked, key=lambda path: precedence[marked[path].code]):
        originals.setdefault(marked[path].subject, path)
    others = {path: mark for path, mark in marked.items() if mark.code != default}
    return default, {path: PageLanguage(mark.code, originals[mark.subject]) for path, mark in others.items()}


def base(code: str) -> str:
    """Without its region or script."""
    return code.partition("-")[0]


def reads_as_english(prose: str) -> bool:
    return len(_ENGLISH_WORD.findall(prose)) > len(prose) / 100


def _code(written: str) -> str:
    code = written.lower().replace("_", "-")
    return _COUNTRIES.get(code, code)


def _subject(path: str) -> str:
    return _FRONT_PAGE.sub("index", path.lower().rpartition(".")[0])


@lru_cache(MAX_PAGES)  # asked for again after each batch of pages
def _marks(path: str) -> list[_Mark]:
    if match := _DOCUSAURUS.fullmatch(path):
        folder = match["id"] or {"pages": "src/pages"}.get(match["plugin"], match["plugin"])
        if match["version"]:
            folder = f"{match['id']}_versioned_docs" if match["id"] else "versioned_docs"
        original = f"{match['above']}{folder}/{match['version'] or ''}{match['rest']}"
        return [_Mark("docusaurus", _code(match["code"]), _subject(original))]
    *folders, name = path.lower().split("/")
    found = []
    for at, folder in enumerate(folders):
        if (match := _FOLDER.fullmatch(folder)) and _is_language(match["code"]):
            above = folders[: at - 1] if at and folders[at - 1] in _HOLDS_TRANSLATIONS else folders[:at]
            rest = "/".join(filter(None, [*above, match["kept"], *folders[at + 1 :], name]))
            found.append(_Mark("/".join([*folders[:at], ""]), match["code"].replace("_", "-"), _subject(rest)))
    stem, _, extension = name.rpartition(".")
    if (match := _SUFFIX.fullmatch(stem)) and _is_language(match["code"]):
        rest = "/".join([*folders, f"{match['name']}.{extension}"])
        found.append(_Mark("suffix", match["code"].replace("_", "-"), _subject(rest)))
    return [each._replace(code=_code(each.code)) for each in found]


def _is_language(written: str) -> bool:
    return (code := base(written.replace("_", "-"))) in _PLAIN_CODES or code in _DOUBTFUL_CODES


def _is_plain(code: str) -> bool:
    return base(code) in _PLAIN_CODES or "-" in code


def _real_marks(marks: dict[str, list[_Mark]], in_english: Collection[str]) -> set[tuple[str, str]]:
    """The places and codes that do name a language: their pages mirror others, or stand beside English ones."""
    groups: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for path, own in marks.items():
        for mark in own:
            groups[mark.place, mark.code][path] = mark.subject
    belied = {
        (place, code)
        for (place, code), pages in groups.items()
        if base(code) != ENGLISH and 2 * sum(path in in_english for path in pages) >= len(pages)
    }
    codes: dict[str, set[str]] = defaultdict(set)
    for group in groups.keys() - belied:
        for subject in groups[group].values():
            codes[subject].add(group[1])
    whole = set(map(_subject, marks))
    beside_english = {place for place, code in groups if base(code) == ENGLISH}

    def is_real(place: str, code: str) -> bool:
        subjects = groups[place, code].values()
        if place == "docusaurus" or base(code) == ENGLISH:
            return True
        if _is_plain(code):
            is_mirror = any(each in whole or codes[each] - {code} for each in subjects)
            return is_mirror or (place in beside_english and (place, code) not in belied)
        if 2 * sum(any(map(_is_plain, codes[each])) for each in subjects) >= len(subjects):
            return True
        telling = [each for each in subjects if place == "suffix" or not _FRONT_PAGE.search(each)]
        return (place, code) not in belied and 2 * sum(each in whole for each in telling) > len(telling)

    return {group for group in groups if is_real(*group)}


def _default(named: str, sizes: Counter[str], mirrored: int) -> str:
    """`sizes` counts the marked pages by language, and `mirrored` the unmarked pages that they translate. A few of
    those, such as a front page that offers the languages, do not make the unmarked ones the default."""
    if named in sizes:
        return named
    by_size = sorted(sizes, key=lambda code: (-sizes[code], code))
    for wanted in [base(named) or ENGLISH] if mirrored else [base(named), ENGLISH]:
        if found := next((code for code in by_size if base(code) == wanted and sizes[code] > 2 * mirrored), None):
            return found
    return named if mirrored or named or len(sizes) == 1 else by_size[0]
