"""Components and shortcodes that stand on lines of their own: the words in their attributes, and the code in them."""

import html
import re
import textwrap

from docs_assistant.library.readers import tags
from docs_assistant.library.readers.cursor import Cursor, Line, indent_of, standing_in
from docs_assistant.library.readers.document import Block
from docs_assistant.library.readers.inline_markup import inline
from docs_assistant.library.readers.tags import Tag
from docs_assistant.text.strings import fence_for

_TABS = ("TabItem", "Tab", "tab", "tabitem")
_TAB_END = re.compile(r"(?:</(?:TabItem|Tab)>|\{\{[<%] */tab *[>%]\}\}|\{% *(?:end|/)tab(?:item)? *%\})$")
_TITLES = ("header", "heading", "title", "label", "summary", "question")
_DESCRIPTIONS = ("subtitle", "description", "caption", "content", "footer")
_TITLED_BY_ARGUMENT = ("details", "expand", "collapse", "accordion")
_FIELD_NAMES = ("name", "path", "query", "body", "header", "param")
_CODE_HOLDERS = ("pre", "highlight", "code-toggle", "code", "CodeBlock")
_HIGHLIGHTING = re.compile(r"</?(?:a|b|code|div|em|i|kbd|mark|samp|span|strong|tt|u|var)(?:\s[^<>]*)?>")
_NO_PANE = Tag("", "", {}, [], is_end=True, is_empty=True, end=0)


class Components:
    """Those of one page, in order: a Docsy tab takes its settings from the pane around it."""

    def __init__(self, closed: frozenset[str]) -> None:
        self._closed = closed
        self._pane = _NO_PANE

    def take_code(self, cursor: Cursor, line: str) -> list[Line] | None:
        """The element that `line` begins with, as a fence, if it holds code."""
        indent, number = indent_of(line), cursor.number
        tag = tags.at(cursor.text, cursor.at + len(indent))
        if tag and tag.name == "tabpane":
            self._pane = _NO_PANE if tag.is_end else tag
        if not tag or tag.is_end or tag.is_empty or not self._holds_code(tag):
            return None
        end = cursor.find(tag.end_pattern, tag.end)
        if not end or re.compile(r"\s*(?:```|~~~|\{\w+\}\s*<)").match(cursor.text, tag.end):  # fenced, or imported
            return None
        cursor.take(tag.end)
        first, body = cursor.number, cursor.take(end.start())
        cursor.take(end.end())
        code = textwrap.dedent(_code_in(tag, body)).rstrip()
        fence = fence_for(code)
        shown = list(enumerate(code.split("\n"), first))[len(code) - len(code.lstrip("\n")) :]
        lines = [(number, ""), (number, fence + self._language(tag, body)), *shown, (cursor.number, fence)]
        closing = standing_in(Block("tab", cursor.number, ""), indent) if tag.name in _TABS else []
        return [*_words_of(tag, number, indent), *(Line(at, indent + text) for at, text in lines), *closing]

    def rewrite(self, content: str, number: int, indent: str) -> list[Line] | None:
        """A line with a tab's start or end, or that begins with tags whose attributes are shown."""
        lines: list[Line] = []
        rest = content
        while (tag := tags.at(rest)) and not tag.is_end and tag.is_markup(self._closed) and _is_block(tag, rest):
            lines += _words_of(tag, number, indent)
            rest = rest[tag.end :].lstrip()
        closing = _TAB_END.search(rest)
        if not lines and not closing:
            return None
        if rest := _TAB_END.sub("", rest):
            lines.append(Line(number, indent + rest))
        return lines + (standing_in(Block("tab", number, ""), indent) if closing else [])

    def _holds_code(self, tag: Tag) -> bool:
        if tag.name != "tab" or tag.opener == "{%":
            is_inline = tag.opener != "{{<" and tag.name == "code"  # or GitBook's frame around a fence
            return (tag.name in _CODE_HOLDERS and not is_inline) or (tag.name == "card" and tag.says("code"))
        settings = self._pane.attributes | tag.attributes
        if settings.get("text") == "true" or settings.get("code") == "false":
            return False
        return bool(tag.first("lang", "codelang")) or (self._pane is not _NO_PANE and tag.opener == "{{<")

    def _language(self, tag: Tag, body: str) -> str:
        language = tag.first("lang", "language", "codelang")
        if tag.name == "tab" and not language:
            language = _tab_label(tag) if self._pane.says("langequalsheader") else self._pane.first("lang")
        elif tag.name == "pre":
            classes = re.search(r"\blang(?:uage)?-([\w+-]+)", f"{tag.first('class')} {body[:200].partition('>')[0]}")
            language = classes[1] if classes else language
        elif tag.name == "highlight":
            language = next(iter(tag.arguments), language)
        return re.split(r"[^\w+-]", language.lower())[0]


def _code_in(tag: Tag, body: str) -> str:
    if tag.name == "pre":
        return html.unescape(_HIGHLIGHTING.sub("", re.sub(r"<br ?/?>\n?", "\n", body)))
    if tag.name == "CodeBlock" and (literal := re.fullmatch(r"(\s*)\{`(.*)`\}\s*", body, re.DOTALL)):
        return literal[1].rstrip(" ") + literal[2]
    return body


def _is_block(tag: Tag, line: str) -> bool:
    """Rather than the first word of a sentence."""
    if tag.is_html and tag.name in tags.PHRASING:
        return False
    rest = line[tag.end :].strip()
    closing = re.search(tag.end_pattern, rest)
    after = rest[closing.end() :].lstrip() if closing else rest if tag.is_empty or tag.first("text") else ""
    return not after or after.startswith(("<", "{"))


def _words_of(tag: Tag, number: int, indent: str) -> list[Line]:
    if tag.is_html:
        return []
    if tag.name in _TABS and not tag.is_empty:
        return standing_in(Block("tab", number, _tab_label(tag).removesuffix(":")), indent)
    description = " ".join(_texts(tag, _DESCRIPTIONS))
    if tag.is_field and tag.first(*_FIELD_NAMES):
        words = ": ".join(filter(None, [_field(tag), description]))
        return standing_in(Block("text", number, words), indent, leads_in=not description and not tag.is_empty)
    by_argument = tag.arguments[0] if tag.name in _TITLED_BY_ARGUMENT and tag.arguments else ""
    title = ", ".join(_texts(tag, _TITLES)) or inline(by_argument)
    announces = description or (not tag.is_empty and tag.name != "figure")
    words = f"{title}{':' if announces and title[-1:] not in '.:?!' else ''} {description}".strip()
    return standing_in(Block("text", number, words), indent) if words else []


def _texts(tag: Tag, names: tuple[str, ...]) -> list[str]:
    texts = dict.fromkeys(inline(tag.first(name)) for name in names)
    return [each for each in texts if each not in ("", "true", "false")]


def _tab_label(tag: Tag) -> str:
    unnamed = next(iter([*tag.arguments, *tag.attributes.values()]), "")
    return tag.first("label", "title", "name", "header", "tabname", "value") or unnamed


def _field(tag: Tag) -> str:
    """In the form that `entries.py` takes for an option."""
    default = tag.first("default", "defaultvalue")
    flags = [name for name in ("required", "optional", "deprecated") if tag.says(name)]
    facts = ", ".join(filter(None, [tag.first("type"), default and f"default {default}", *flags]))
    return f"`{tag.first(*_FIELD_NAMES)}`" + (f" ({facts})" if facts else "")
