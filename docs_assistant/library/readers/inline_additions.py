"""What the dialects add within a Markdown sentence, and what the site's reader sees of each."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from docs_assistant.library.readers import comments, tags

_ESCAPED_SHORTCODE = re.compile(r"\{\{([<%])/\*((?:(?!\{\{[<%]).){0,2000}?)\*/([>%])\}\}", re.DOTALL)
_ANY_TEMPLATE_TAG = re.compile(r"\{\{[<%][^{}]{0,500}[>%]\}\}|\{%[^{}]{0,500}%\}")
_LONGEST_COMMENT = 4000
_CODE_ELEMENTS = ("code", "kbd", "tt", "samp")


@dataclass(frozen=True)
class Surroundings:
    """What the rest of the page says about a paragraph's markup."""

    closed: frozenset[str]
    """The names of its end tags."""
    footnotes: frozenset[str]
    references: dict[str, Any] = field(default_factory=dict)
    """The links that it defines, as markdown-it collects them."""
    is_heading: bool = False

    @classmethod
    def of(cls, page: str) -> "Surroundings":
        return cls(tags.closed_in(page), frozenset(re.findall(r"\[\^([\w.-]{1,60})\]:", page)))


def unescaped_shortcodes(text: str) -> str:
    """Hugo shows `{{</* name */>}}` as `{{< name >}}`, in code too."""
    return _ESCAPED_SHORTCODE.sub(r"{{\1\2\3}}", text) if "/*" in text else text


def wiki_link_text(link: str) -> str:
    target, _, alias = link.strip().replace("\\|", "|").partition("|")
    return alias or " > ".join(part for part in target.split("#") if part and not part.startswith("^"))


def is_attachment(link: str) -> bool:
    return bool(re.match(r"[^#|]*\.(?!md\b)[A-Za-z][A-Za-z\d]{1,5}(?:$|[#|\\])", link))


def _wiki_link(match: re.Match[str], _: Surroundings) -> str | None:
    is_embed, link = match[1], match[2]
    if link.strip("_").lower() == "toc" or (is_embed and is_attachment(link)):
        return ""
    is_toml_table = re.fullmatch(r"[a-z_-]+(?:\.(?!md$)[a-z_-]+)+", link)
    return None if is_toml_table or re.fullmatch(r"[\d\s,.]+|:\w+:", link) else wiki_link_text(link)


def _role(match: re.Match[str], _: Surroundings) -> str:
    return "`" + re.sub(r"\s<[^<>]+>$", "", match[2]).lstrip("~") + "`"


def _footnote(match: re.Match[str], around: Surroundings) -> str | None:
    return "" if match[1].isdigit() or match[1] in around.footnotes else None


def _highlight(match: re.Match[str], around: Surroundings) -> str | None:
    """Either of the marks in `==this==`. The other is near, and neither is an operator."""
    text, start, end = match.string, match.start(), match.end()
    opens = _HIGHLIGHT.match(text, start)
    earlier = text.rfind("==", max(start - 500, 0), start)
    closes = earlier >= 0 and (found := _HIGHLIGHT.match(text, earlier)) and found.end() == end
    return "" if opens or closes else None


_HIGHLIGHT = re.compile(r"(?<![A-Za-z\d=])==(?![\s=>])(?:(?!==).){1,490}+(?<![\s<])==(?![A-Za-z\d=])", re.DOTALL)
_Shown = Callable[[re.Match[str], Surroundings], str | None]
_WRITTEN: list[tuple[str, str, str | _Shown]] = [  # the characters it may begin with, its pattern, and what is shown
    ("![", r"(?<![A-Za-z\d_])(!?)\[\[(?!\s)([^\[\]\n]{1,300})\]\](?!\()", _wiki_link),
    ("[", r"\[\^([\w.-]{1,60})\]", _footnote),
    ("[", r"\[![A-Z]{3,9}\](?![(\[])", ""),
    ("{", r"\{[\w:-]{1,40}\}(`{1,3})(?!`)(.{1,1000}?)(?<!`)\1(?!`)", _role),
    ("{", _ESCAPED_SHORTCODE.pattern, r"{{\1\2\3}}"),
    ("{\\", r"(?<!\$)\\?\{ ?[#:.](?!\.\.)[^{}]{1,200}\}", ""),  # a list of attributes
    ("{", r"""(?<=[)\]])\{ ?[\w-]+=[^{}]{1,200}\}""", ""),
    ("{", r"""\{(["']) \1\}""", " "),  # JSX's way to keep a space
    ("<", r"</t[dh]>\s*+(?=<t[dh])", " | "),
    ("<", r"(?<=\w)<sup>(?=-?\d)", "^"),
    ("=", r"==", _highlight),
    (":", r":(?:material|octicons|fontawesome|simple)-[a-z\d-]{1,60}:", ""),  # an icon
]
_RULES = [(starts, re.compile(pattern, re.DOTALL), shown) for starts, pattern, shown in _WRITTEN]


def at(text: str, start: int, limit: int, around: Surroundings) -> tuple[str, int] | None:
    """What is shown of the markup that begins there, and where it ends."""
    first = text[start]
    if first in "<{%" and (opening := comments.START.match(text, start, limit)):
        until = min(limit, start + _LONGEST_COMMENT)
        if end := re.compile(comments.end_of(opening)).search(text, opening.end(), until):
            return "", end.end()
    for starts, pattern, shown in _RULES:
        if first in starts and (match := pattern.match(text, start, limit)):
            words = match.expand(shown) if isinstance(shown, str) else shown(match, around)
            if words is not None:
                return words, match.end()
    if first in "<{" and (tag := tags.at(text, start)) and tag.end <= limit and tag.is_markup(around.closed):
        is_type = text[start - 1 : start].isalnum() and text[start : tag.end] == f"<{tag.name}>" and not tag.is_html
        if not is_type or f"</{tag.name}>" in text[start : start + _LONGEST_COMMENT]:
            return _shown_of(tag, around), tag.end
    malformed = _ANY_TEMPLATE_TAG.match(text, start, limit)
    return ("", malformed.end()) if malformed else None


def _shown_of(tag: tags.Tag, around: Surroundings) -> str:
    if tag.is_html:
        name = tag.name.lower()
        return "`" if name in _CODE_ELEMENTS else "" if name in tags.PHRASING else " "
    if tag.name == "highlight":
        return "`"
    has_body = tag.opener == "<" and not tag.is_empty
    if has_body or around.is_heading or tag.name.lower() == "icon":  # a badge is no part of a section's name
        return ""
    if tag.is_field and tag.first("name"):
        return f"`{tag.first('name')}`"
    words = [tag.first("text", "label", "title", "term", "term_id"), tag.first("description", "caption")]
    return html.unescape(": ".join(each for each in words if each not in ("", "true", "false")))
