"""Secrets that are given away from another line or field: a Kubernetes Secret's data, and a name with its value."""

import re
from collections.abc import Iterator

from docs_assistant.text.masking import values
from docs_assistant.text.masking.names import SECRET_WORD
from docs_assistant.text.masking.patterns import Lazy
from docs_assistant.text.masking.values import VALUE, Secret

_DOCUMENT_END = re.compile(r"(?m)^---|\Z")
_IS_SECRET = re.compile(r"""kind\\?["']?: ?\\?["']?Secret\b|type\\?["']?: ?\\?["']?(?:Opaque|kubernetes\.io/)""")
_YAML_DATA = re.compile(r"(?m)^([ -]{0,40})(?:data|stringData): *\n")
_YAML_ENTRY = re.compile(r"""( {0,80}+)(?:["']?[\w.-]{1,253}["']?:(?: +|$))?["']?([^\n]*)\n?""", re.MULTILINE)
_JSON_DATA = re.compile(r'"(?:data|stringData)\\?": ?\{')
_JSON_ENTRY = re.compile(rf'\s*\\?"[\w.-]{{1,253}}\\?": ?(?=\\?"){VALUE},?')

_SIGN = r"""\\?["']?[ \t]{0,40}(?:[:=][ \t]{0,40}| )"""
_PAIR = Lazy(
    # What says that the value is secret: its name, or terraform's mark or kind of resource
    rf"""(?:(?:name|key|variable|output|id){_SIGN}\\?["']?[\w./-]{{0,80}}?(?:{SECRET_WORD}|_key)\\?["']?(?![\w-])"""
    rf"""|<(?:name|key)>[\w. -]{{0,80}}?{SECRET_WORD}</\w+>|{SECRET_WORD}["']?(?:: ?| = )(?=\{{|\n)"""
    r"""|"?sensitive"?[ ]{0,20}[:=] ?true|SecureString|random_password)"""
    # A few other fields, of the same item
    r"(?:(?!\b(?:name|key)\b|[}]|\n *- |/>|<input)[\s\S]){1,200}?"
    r"""(?<![\w.])(?:(?:parameter|env_?)?value|default|result|(?<=<)string)"""
    rf"""(?:{_SIGN}{VALUE}|>(?P<element>\S{{1,256}}?)</)""",
    re.IGNORECASE,
)


_VALUE_FIELD = re.compile(r"value\W|default\W{0,40}[:=]|result\W{0,40}[:=]|<string>")
_ATTRIBUTE = Lazy(rf"""name="[\w.-]{{0,80}}?{SECRET_WORD}"[^<>\n]{{0,100}}>(?P<secret>\S{{1,256}}?)</""", re.IGNORECASE)
_IS_COLUMN = Lazy(rf"(?i)[\w ]{{0,30}}?{SECRET_WORD}")
_HEADER = re.compile(r"(?m)^[\w \t|,]{1,300}+\n")
_INSERT = re.compile(r"(?i)\(([\w, `\"]{1,300})\)\s{1,20}values ?\(")
_SQL_VALUE = re.compile(r"\s*(?:'((?:[^'\n]|''){0,500})'|[\w()]{1,40})\s*[,)]")


def find(text: str, lowered: str) -> Iterator[Secret]:
    if "data" in lowered and _IS_SECRET.search(text):
        start = 0
        for ending in _DOCUMENT_END.finditer(text):
            if _IS_SECRET.search(text, start, ending.start()):
                yield from _data(text, start, ending.start())
            start = ending.end()
    if not any(
        hint in lowered for hint in ("pass", "pw", "secret", "token", "cred", "key", "pat", "sensitive", "secure")
    ):
        return
    yield from _columns(text)
    for each in _ATTRIBUTE.compiled.finditer(text) if "</" in text else ():
        if not values.is_placeholder(each[1]):
            yield Secret("secret value", each.start(), *each.span(1))
    if _VALUE_FIELD.search(lowered):
        yield from _pairs(text)


def _pairs(text: str) -> Iterator[Secret]:
    for pair in _PAIR.compiled.finditer(text):
        value, start = (pair["element"], pair.start("element")) if pair["element"] else values.value_of(pair)[:2]
        is_a_field = re.search(r"[:=>\"']\s*\S{0,2}$", text[start - 8 : start]) and "(default" not in pair[0]
        if (is_a_field or values.looks_like_password(value)) and not values.is_placeholder(value):
            yield Secret("secret value", pair.start(), start, start + len(value))


def _data(text: str, start: int, end: int) -> Iterator[Secret]:
    position = start
    while block := _YAML_DATA.search(text, position, end):
        position = block.end()
        while position < end and (entry := _YAML_ENTRY.match(text, position, end)) and len(entry[1]) > len(block[1]):
            position, value = entry.end(), entry[2].rstrip("\"' ")
            if not values.is_placeholder(value) and not value.startswith("# "):
                yield Secret("secret value", entry.end(1), entry.start(2), entry.start(2) + len(value))
    for block in _JSON_DATA.finditer(text, start, end):
        position = block.end()
        while entry := _JSON_ENTRY.match(text, position, end):
            position, (value, at, _) = entry.end(), values.value_of(entry)
            if not values.is_placeholder(value):
                yield Secret("secret value", entry.start(), at, at + len(value))


def _columns(text: str) -> Iterator[Secret]:
    """The cells under a column with a secret's name: in a table, in CSV, or in an INSERT."""
    position = 0
    while header := _HEADER.search(text, position):
        position = header.end()
        mark = next((each for each in "|\t," if each in header[0]), "")
        names = header[0].split(mark) if mark else []
        wanted = [at for at, name in enumerate(names) if _IS_COLUMN.compiled.fullmatch(name.strip())]
        while wanted and position < len(text):
            end = len(text) if (end := text.find("\n", position)) < 0 else end
            row = text[position:end]
            if len(cells := row.split(mark)) != len(names) and row.strip("-+|=: "):
                break
            for at in wanted if len(cells) == len(names) else ():
                value = cells[at].strip(' "`')
                start = position + sum(len(each) + 1 for each in cells[:at]) + cells[at].find(value)
                if " " not in value and values.looks_like_password(value) and not values.is_placeholder(value):
                    yield Secret("secret value", start, start, start + len(value))
            position = end + 1
    for insert in _INSERT.finditer(text):
        position = insert.end()
        for name in insert[1].split(","):
            if not (cell := _SQL_VALUE.match(text, position)):
                break
            position = cell.end()
            if cell[1] and _IS_COLUMN.compiled.fullmatch(name.strip(' `"')) and not values.is_placeholder(cell[1]):
                yield Secret("secret value", insert.start(), *cell.span(1))
