"""Tags and their attributes: HTML's and JSX's, Hugo's shortcodes, and Liquid's and Markdoc's."""

import re
from collections.abc import Collection
from dataclasses import dataclass

_PHRASING = (
    "a abbr b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q s samp small span strike strong sub sup "
    "time tt u var wbr"
)
_OTHERS = (
    "article aside audio blockquote br button caption center col colgroup dd details div dl dt figcaption figure h1 h2 "
    "h3 h4 h5 h6 hr iframe img input label li ol p path picture pre section source summary svg table tbody td tfoot th "
    "thead tr ul use video"
)
PHRASING = frozenset(_PHRASING.split())
"""The elements that may begin or end in the middle of a word."""
_HTML = PHRASING | frozenset(_OTHERS.split())
_NEED_NO_END = frozenset({"br", "hr", "wbr", "p", "li", "dd", "dt", "td", "th", "tr"})
_LONGEST = 8000

_BRACES = r"\{(?:[^{}]|" * 4 + r"\{[^{}]*+\}" + r")*+\}" * 4
_VALUE = rf""""[^"]*+"|'[^']*+'|{_BRACES}|(?:[^\s"'<>`/]|/(?!>))++"""
_STRING = r'"(?:[^"\\]|\\.)*+"|`[^`]*+`'
_FORMS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        rf"(<)(/?)([A-Za-z][\w.-]*+)((?:\s*+(?:[\w:@#.-]++(?:\s*=\s*(?:{_VALUE}))?+|{_BRACES}))*+\s*+/?)>",
        rf'(\{{\{{[<%])\s*+(/?)\s*+(\w[\w./-]*+)((?:{_STRING}|(?![>%]\}}\}}|\{{\{{)[^"`])*+)[>%]\}}\}}',
        r"(\{%)-?\s*+(/|end|)(\w[\w-]*+)((?:(?!-?%\}|\{%).)*+)-?%\}",
    )
]
_ATTRIBUTE = re.compile(rf"""(?:([\w:@.-]++)\s*=\s*)?({_STRING}|'[^']*+'|{_BRACES}|[^\s"']++)""", re.DOTALL)
_END_TAG = re.compile(r"</([A-Za-z][\w.-]*+)\s*>")


@dataclass(frozen=True)
class Tag:
    opener: str
    """One of `<`, `{{<`, `{{%` and `{%`."""
    name: str
    attributes: dict[str, str]
    """By their names in lower case. One that is computed is empty."""
    arguments: list[str]
    """The values that have no name."""
    is_end: bool
    is_empty: bool
    """Whether it closes itself."""
    end: int

    @property
    def is_html(self) -> bool:
        return self.opener == "<" and self.name.lower() in _HTML and (self.name.islower() or self.name.isupper())

    @property
    def is_field(self) -> bool:
        """Whether it documents one parameter or setting."""
        return self.name.lower().endswith(("field", "param", "parameter", "property", "option", "attribute", "setting"))

    def first(self, *names: str) -> str:
        return next(filter(None, map(self.attributes.get, names)), "")

    def says(self, name: str) -> bool:
        return name in self.arguments or self.attributes.get(name, "").lower() == "true"

    def is_markup(self, closed: Collection[str]) -> bool:
        """Rather than a `<placeholder>` or the type in `List<String>`. `closed` names the page's end tags."""
        if self.opener != "<" or (self.is_html and self.name.lower() in _NEED_NO_END):
            return True
        is_known = self.is_html or (self.name[0].isupper() and not self.name.isupper()) or "-" in self.name
        return is_known and (self.is_end or self.is_empty or bool(self.attributes) or self.name in closed)

    @property
    def end_pattern(self) -> str:
        name = re.escape(self.name)
        if self.opener == "<":
            return rf"</{name}\s*>"
        return (
            rf"\{{%-?\s*(?:end|/){name}\s*-?%\}}" if self.opener == "{%" else rf"\{{\{{[<%]\s*/\s*{name}\s*[>%]\}}\}}"
        )


def at(text: str, start: int = 0) -> Tag | None:
    match = next(filter(None, (form.match(text, start, start + _LONGEST) for form in _FORMS)), None)
    if not match:
        return None
    inside = match[4].rstrip()
    pairs = _ATTRIBUTE.findall(inside.removesuffix("/"))
    attributes = {name.lower(): _unquoted(value) for name, value in pairs if name}
    arguments = [_unquoted(value) for name, value in pairs if not name]
    return Tag(match[1], match[3], attributes, arguments, bool(match[2]), inside.endswith("/"), match.end())


def closed_in(text: str) -> frozenset[str]:
    return frozenset(_END_TAG.findall(text))


def _unquoted(value: str) -> str:
    if value.startswith("{") and value.endswith("}") and not value.startswith(("{{<", "{{%")):
        value = value[1:-1].strip()
        if not re.fullmatch(rf"{_STRING}|'[^']*'|-?[\d.]+|true|false", value, re.DOTALL):
            return ""
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'`"
    return value[1:-1].replace('\\"', '"') if is_quoted else value
