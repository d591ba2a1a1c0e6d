"""The words of a paragraph as a reader sees them, with `code spans` as their only markup."""

import html
import re
from pathlib import PurePosixPath

from docs_assistant.library.readers.asciidoc.attributes import REFERENCE, Attributes
from docs_assistant.library.readers.document import squeeze

# Every span has a greatest length, so that a page full of unpaired marks takes no longer than another.
_BRACKETS = r"\[(?P<text>(?:\\\]|[^\]\[]|\[[^\]\[]{0,200}\]){0,1000}+)\]"
_ROLE = r"(?:\[[.#]?[\w. #-]{1,60}\])?"
_PASSED = re.compile(
    rf"(?<!\\)(?:(?P<mark>\+\+\+|(?<!C)\+\+|\$\$)(?P<inside>.{{1,1000}}?)(?P=mark)"
    rf"|(?P<macro>pass|stem|latexmath|asciimath):[a-z,]*{_BRACKETS}"
    r"|(?<![\w;:+])\+(?P<word>[^\s+`]|[^\s+`][^`]{0,1000}?[^\s`])\+(?![\w+]))"
)
_LITERAL = re.compile(r"`(\+{1,3})(?![`+])(.{1,1000}?)\1`(?!\w)")
_CURVED_QUOTES = re.compile(r"""(?<![\w`])(["'])`(?=\S)((?:[^`]|`[^`]{1,200}`){1,1000}?)`\1(?!\w)""")
_CODE = re.compile(rf"(?<!\\){_ROLE}(?:``(.{{1,1000}}?)``|(?<![^\W_])`(\S|\S.{{0,1000}}?\S)`(?![^\W_]))")
_MACRO = re.compile(
    r"(?<![^\W_])(?<!\\)(?P<name>link|xref|mailto|https?|ftp|irc|image|icon|kbd|btn|menu|footnote(?:ref)?|anchor"
    rf"|indexterm2?|linkgit):(?P<target>[^\s\[]{{0,1000}}+){_BRACKETS}"
)
_LINK_BY_UNKNOWN_ATTRIBUTE = re.compile(r"(?<![^\s(*_])(?=\{[\w-]+\}[^\s\[]{0,300}+\[[^\]])")
_MACRO_SETTINGS = re.compile(r"(?:^|,\s*)(?:window|role|id|title|opts|xrefstyle)=.*|\^$")
_CROSS_REFERENCE = re.compile(r"(?<!\\)<<([\w#/.:][^,<>]{0,200})(?:,(.{0,500}?))?>>")
_HIDDEN = re.compile(r"\(\(\(.{1,300}?\)\)\)|(?<![\[\\])\[\[[A-Za-z_:][\w:.-]*(?:,[^\]]{1,200})?\]\]")
_INDEX_TERM = re.compile(r"(?<![\w$(])\(\((?![\s(])([^()]{1,200})\)\)")
_URL = re.compile(r"<(https?://[^\s<>]+)>|(https?://[^\s<>\[\]]*[^\s<>\[\]*_#.,;:)])")
_EMPHASES = [
    *(re.compile(rf"(?<!\\){_ROLE}{mark}{mark}([^\s/].{{0,1000}}?){mark}{mark}") for mark in (r"\*", "_", "#")),
    *(
        re.compile(rf"(?<![\w;:}}\\]){_ROLE}{mark}((?!{mark})\S(?:.{{0,1000}}?\S)??){mark}(?!\w)")
        for mark in (r"\*", "_", "#", r"\*")
    ),
]
_ESCAPE = re.compile(r"(?<![\w:\\])\\{1,2}(?=[*_#`+^~\[]|<<|\(\(|https?:|[a-z]+:\S*\[)")
_ENTITY = re.compile(r"&(?:[a-zA-Z]+\d{0,2}|#\d+|#x[\da-fA-F]+);")
_TITLED_ANCHOR = re.compile(r"(?m)^\[(?:\[|#)([\w:-]+)(?:, *([^\]\n]+))?\]\]?\n(?:(?:=+ +|\.)(\w.*))?")
_KEPT = re.compile("\0(\\d+)\0")


def reference_texts(document: str) -> dict[str, str]:
    """By id, what a cross reference shows when it has no text of its own."""
    return {anchor: text or title for anchor, text, title in _TITLED_ANCHOR.findall(document) if text or title}


class Inline:
    def __init__(self, attributes: Attributes, references: dict[str, str]) -> None:
        self._attributes = attributes
        self._references = references
        self._kept: list[str] = []
        """Finished pieces. The text holds their numbers instead, so that no later step takes them for markup."""

    def text(self, written: str) -> str:
        text = squeeze(re.sub(r"(?m) \+$", "", written.replace("\0", "")))
        text = _LITERAL.sub(lambda span: self._code(span[2]), text)
        text = _PASSED.sub(self._passed, text)
        text = REFERENCE.sub(self._attribute, text)
        text = _CROSS_REFERENCE.sub(lambda link: (link[2] or "").strip(' "') or self._title_of(link[1]), text)
        text = _CURVED_QUOTES.sub(r"\1\2\1", text)
        text = _CODE.sub(self._monospace, text).replace("`'", "'")
        text = _INDEX_TERM.sub(r"\1", _HIDDEN.sub("", text))
        text = _MACRO.sub(self._macro, _LINK_BY_UNKNOWN_ATTRIBUTE.sub("link:", text))
        text = _URL.sub(lambda url: self._keep(url[1] or url[2]), text)
        for emphasis in _EMPHASES:
            text = emphasis.sub(r"\1", text)
        return squeeze(self._restored(_unescaped(text)))

    def _keep(self, text: str) -> str:
        self._kept.append(self._restored(text))
        return f"\0{len(self._kept) - 1}\0"

    def _restored(self, text: str) -> str:
        return _KEPT.sub(lambda number: self._kept[int(number[1])], text)

    def _code(self, text: str) -> str:
        text = self._restored(text)
        return self._keep(f"`` {text} ``" if "`" in text else f"`{text}`")

    def _monospace(self, span: re.Match[str]) -> str:
        return self._code(re.sub(r"^([*_])(\w(?:[\w -]*[^\W_])?)\1$", r"\2", _unescaped(span[1] or span[2])))

    def _passed(self, span: re.Match[str]) -> str:
        text = span["inside"] or span["word"] or span["text"].replace("\\]", "]")
        if span["mark"] == "+++" or span["macro"] == "pass":  # it goes into the page as HTML
            text = re.sub(r"</?(?:[biu]|br|code|del|em|kbd|span|strong|su[bp])\b[^<>]*>", "", text)
        return self._keep(text)

    def _attribute(self, reference: re.Match[str]) -> str:
        """Attributes such as `{asterisk}` exist to keep their character from being markup."""
        value = self._attributes.value_of(reference)
        return value if any(map(str.isalnum, value)) else self._keep(value)

    def _title_of(self, target: str) -> str:
        page, _, anchor = target.rpartition("#")
        if anchor in self._references:
            return self._attributes.substituted(self._references[anchor])
        name = PurePosixPath((anchor or page).rpartition(":")[2]).name.removesuffix(".adoc")
        return name.replace("_", " ").strip()

    def _macro(self, macro: re.Match[str]) -> str:
        name, target, text = macro["name"], macro["target"], macro["text"].replace("\\]", "]")
        if name in ("image", "icon", "anchor", "indexterm"):
            return ""
        if name.startswith("footnote"):
            return f" ({_MACRO.sub(self._macro, text)})" if text else ""
        if name == "menu":
            return " > ".join(filter(None, [target, text]))
        if name == "linkgit":
            return f"{target}({text})"
        if name in ("kbd", "btn", "indexterm2"):
            return self._keep(text)
        if label := re.sub(r'^"(.*)"$', r"\1", _MACRO_SETTINGS.sub("", text)).removesuffix("^"):
            return _MACRO.sub(self._macro, label)
        if name == "xref":
            return self._title_of(target)
        return self._keep(target if name in ("link", "mailto") else f"{name}:{target}")


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _ESCAPE.sub("", text))
