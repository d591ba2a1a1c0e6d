"""Sentences that say outright what was renamed, removed or deprecated."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_NAME = r"(?:`+[^`]{1,80}`+|(?<![\w`-])--[A-Za-z][\w-]*)"
_NOUN = (
    r"(?: (?:CLI |config |configuration |environment )?(?:flag|option|command|subcommand|setting|variable|key|field|"
    r"propert(?:y|ie)|attribute|parameter|argument|function|method|classe?|hook)s?)?"
)
_NAMES = rf"{_NAME}(?:{_NOUN}(?:,? and |,? or |, | ?/ ?){_NAME})*"
_THE = r"(?:(?:the|a|an|new|old|deprecated|legacy|flag|option|command|setting)s? )*"
_ANY = r"(?:(?:the|an?) (?:\w+ ){0,2})?"
_WAS = r",?(?: \([^()]*\))?(?: (?:which|is|are|was|were|has|have|been|now|also))*"
_OLD, _NEW = rf"(?P<old>{_NAME}){_NOUN}", rf"(?P<new>{_NAME}){_NOUN}"
_RENAMINGS = [
    re.compile(each, re.IGNORECASE)
    for each in (
        rf"{_OLD}{_WAS} (?:→|--?>|=>|re-?named(?: to| as)?|became|becomes|is now (?:called|named)) {_THE}{_NEW}",
        rf"{_OLD} is now (?=`-){_NEW}",
        rf"\brenamed?:? {_THE}{_OLD} (?:to|as) {_THE}{_NEW}",
        rf"{_NEW}{_WAS} \(?(?:formerly|previously(?: called| named)?|renamed from) {_OLD}",
        rf"\b(?:old|before|previous|v?\d)[^:|]{{0,20}}: {_OLD} \| (?:new|after|now|v?\d)[^:|]{{0,20}}: {_NEW}",
    )
]
_REPLACEMENTS = [
    re.compile(each, re.IGNORECASE)
    for each in (
        rf"{_OLD}{_WAS} (?:(?:removed and )?(?:replaced|superseded) (?:by|with)|removed in favou?r of) {_ANY}{_NEW}",
        rf"{_OLD}{_WAS} (?:removed|gone)[^`]{{0,30}}\buse {_ANY}{_NEW}",
        rf"^\W*removed? {_THE}{_OLD}[^`]{{0,10}}\b(?:use|in favou?r of) {_ANY}{_NEW}",
        rf"\breplaced? {_THE}{_OLD} (?:by|with) {_ANY}{_NEW}",
        rf"{_NEW} replaces {_THE}{_OLD}",
    )
]
_ENDINGS = [
    re.compile(each, re.IGNORECASE)
    for each in (
        rf"(?P<names>{_NAMES}){_NOUN}{_WAS} (?P<verb>removed|dropped|deprecated|no longer (?:exists?|supported))\b"
        r"(?! from (?:the )?`)",
        rf"^\W*(?:\w+ #\d+: )?(?P<verb>removed?|drop(?:ped)?|deprecated?):? {_THE}(?P<names>{_NAMES})(?! from)",
    )
]
_CUE = re.compile(
    r"(?i)→|[-=]>|re-?nam|bec[ao]me|is now|formerly|previous|replace|supersed|remove|drop|deprec|longer|gone"
)
_TABLE_HEAD = re.compile(r"(?i)(?:old|before|previous|v?\d)[^:|]*: .* \| ")
_PART_OF = re.compile(r"(?i)\b(?:for|of|in|from|with|to|if|when|on|using|inside)(?: the| an?)? $")
_FORMER_NAME = re.compile(rf"(?i)\W*(?:renamed from|(?:formerly|previously)(?: called| named| known as)?) ({_NAME})")
_ANNOUNCES = re.compile(r"(?i)\b(?:following|these)\b.*?\b(?:are|were|been) (?:now |also )?(removed|deprecated)\b.*:$")


class Statement(NamedTuple):
    verb: Literal["renamed", "replaced", "removed", "deprecated"]
    name: str
    successor: str = ""


def statements_in(sentence: str) -> list[Statement]:
    if not (("`" in sentence or "--" in sentence) and (_CUE.search(sentence) or _TABLE_HEAD.match(sentence))):
        return []
    found: dict[str, Statement] = {}
    for each in _statements(sentence):
        found.setdefault(each.name, each)
    return [each for each in found.values() if each.name != each.successor]


def former_name(sentence: str) -> str:
    """Of what its section describes, from a sentence like "Renamed from `jobs`."."""
    match = _FORMER_NAME.match(sentence)
    return match[1].strip("`") if match else ""


def listed_under(announcement: str, item: str) -> Statement | None:
    """As after "The following flags were removed:"."""
    announced, name = _ANNOUNCES.search(announcement), re.match(rf"- ({_NAME})", item)
    if not announced or not name:
        return None
    return Statement("removed" if announced[1].lower() == "removed" else "deprecated", name[1].strip("`"))


def _statements(sentence: str) -> Iterator[Statement]:
    for match in (match for pattern in _RENAMINGS for match in pattern.finditer(sentence)):
        if not _is_about_a_part(sentence, match):
            yield Statement("renamed", match["old"].strip("`"), match["new"].strip("`"))
    for match in (match for pattern in _REPLACEMENTS for match in pattern.finditer(sentence)):
        if not _is_about_a_part(sentence, match):
            yield Statement("replaced", match["old"].strip("`"), match["new"].strip("`"))
    for match in (match for pattern in _ENDINGS for match in pattern.finditer(sentence)):
        if not _is_about_a_part(sentence, match):
            for name in re.findall(_NAME, match["names"]):
                is_deprecated = match["verb"].lower().startswith("deprec")
                yield Statement("deprecated" if is_deprecated else "removed", name.strip("`"))


def _is_about_a_part(sentence: str, match: re.Match[str]) -> bool:
    """As in "the short form of `--all` was removed", or "the default of `jobs` is now `4`"."""
    return bool(_PART_OF.search(sentence[: match.start()]))
