"""The ways to include a file in Markdown, each put into the one form that `selecting.py` takes."""

import re
import textwrap
from collections.abc import Iterator

from docs_assistant.library.readers import tags
from docs_assistant.library.readers.document import AS_CODE, SNIPPET_MARKER, Block, include
from docs_assistant.library.readers.inline_additions import is_attachment

SCISSORS = re.compile(r"-+8<-+")
"""Two such lines enclose a list of MkDocs snippets."""
SECTION_MARKER = re.compile(SNIPPET_MARKER)

_SNIPPET = re.compile(r"""-+8<-+ +["']([^"']+)["']""")
_MARKDOWN_INCLUDE = re.compile(r"\{!\+?>? *([^\s!]+)([^!]*)!(?: *lines=([\d -]+))?\}")
_MDBOOK = re.compile(r"\{\{ *#(include|rustdoc_include|playground) +([^\s}:]+):?([^\s}]*)[^}]*\}\}")
_VITEPRESS = re.compile(
    r"(?:<!-- *@include: *|(<<<) +)@?([^\s#{]+?)(?:#([^\s{]+?))?(?:\{([^{}]*)\})?(?: +\[.*\])?(?(1)| *-->)"
)
_FASTAPI = re.compile(r"\{\* +(\S+)(.*)\*\}")
_EMBED = re.compile(r"!\[\[([^\[\]#|]+)(?:#([^\[\]|]*))?(?:\|[^\[\]]*)?\]\]")
_LIQUID_NAME = re.compile(r"include(?:[-_]markdown|_relative)?")
_HUGO_NAME = re.compile(r"(?:include|readfile|insert|embed|import)[\w-]*")
_IN_CODE = re.compile(r"8<|\{\{|\{[!%]|@include")
_LONGEST = 1000


def included_by(text: str, line: int) -> Block | None:
    """The include that is the whole of a line."""
    if len(text) > _LONGEST:
        return None
    if match := _SNIPPET.fullmatch(text):
        return snippet(match[1], line)
    if match := _MARKDOWN_INCLUDE.fullmatch(text):
        ranges = match[3] or "".join(re.findall(r"\[ln:([\d,-]+)\]", match[2]))
        return include(line, match[1], _given(lines=ranges))
    if match := _MDBOOK.fullmatch(text):
        is_range = re.fullmatch(r"\d*:?\d*", match[3])
        options = _given(lines=match[3].replace(":", "..")) if is_range else {"sections": match[3]}
        return include(line, match[2], options, as_code=match[1] != "include")
    if match := _VITEPRESS.fullmatch(text):  # after `<<<`, the numbers in braces are lines to highlight
        ranges = "" if match[1] else (match[4] or "").replace(",", "..")
        return include(line, match[2], _given(region=match[3], lines=ranges), as_code=bool(match[1]))
    if match := _FASTAPI.fullmatch(text):
        return include(line, match[1], _given(lines="".join(re.findall(r"ln\[(.*?)\]", match[2])).replace(":", "..")))
    if (match := _EMBED.fullmatch(text)) and not is_attachment(match[1]):
        note, place = match[1].strip().removesuffix(".md"), (match[2] or "").rpartition("#")[2]
        options = {"block": place[1:]} if place.startswith("^") else _given(heading=place)
        return include(line, f"{note}.md", {"anywhere": "", **options})
    tag = tags.at(text)
    return _included_by_tag(tag, line) if tag and tag.end == len(text) and not tag.is_end else None


def snippet(written: str, line: int) -> Block:
    """`file:section`, or `file:3:9,12:14`. Unlike mdBook's, a lone number goes on to the end."""
    target, _, part = written.partition(":") if "://" not in written else (written, "", "")
    if not re.fullmatch(r"[\d:,-]+", part):
        return include(line, target, _given(sections=part))
    ranges = (each.replace(":", "..") if ":" in each else f"{each}.." for each in part.split(","))
    return include(line, target, {"lines": ",".join(ranges)})


def directive_options(body: str) -> dict[str, str]:
    """Of a MyST directive, in either of its styles."""
    found = re.findall(r"(?m)^ *:?([\w-]+):(.*)", body)
    return {name: re.sub(r"""^(["'])(.*)\1$""", r"\2", value.strip()) for name, value in found}


def code_with_includes(code: Block) -> Iterator[Block]:
    """A code block, in pieces where files are included in it."""
    if not _IN_CODE.search(code.text):
        yield code
        return
    own: list[str] = []
    lines = code.text.split("\n")
    start, in_list = code.line, False
    lists_left = sum(bool(SCISSORS.fullmatch(each.strip())) for each in lines) // 2
    for number, line in enumerate(lines, code.line):
        text = line.strip()
        if SCISSORS.fullmatch(text) and (in_list or lists_left):
            in_list, lists_left = not in_list, lists_left - (not in_list)
        elif SECTION_MARKER.search(text) or (in_list and text[:1] in ("", ";")):
            start += not own
        elif found := snippet(text, number) if in_list else _included_in_code(text, number, is_alone=len(lines) == 1):
            if any(own):
                yield code._replace(line=start, text="\n".join(own).rstrip())
            own, start = [], number + 1
            is_part = "\n" in found.text  # stored answers rest on whole files having no language
            yield found._replace(language=AS_CODE, text=found.text + (f"\nlanguage={code.language}" if is_part else ""))
        else:
            start = start if own else number
            own.append(re.sub(r"\\(?=\{\{ *#)|^(\s*);(?=-+8<-)", r"\1", line))  # an include that is only shown
    if any(own):
        yield code._replace(line=start, text=textwrap.dedent("\n".join(own)))


def _included_in_code(text: str, line: int, *, is_alone: bool) -> Block | None:
    is_example = text.startswith(("![[", "<<<")) or (not is_alone and re.match(r"\{%-? *include ", text))
    return None if is_example else included_by(text, line)


def _included_by_tag(tag: tags.Tag, line: int) -> Block | None:
    is_liquid = tag.opener == "{%" and _LIQUID_NAME.fullmatch(tag.name)
    if not is_liquid and not (tag.opener.startswith("{{") and _HUGO_NAME.fullmatch(tag.name)):
        return None
    target = tag.first("file", "path", "src") if not tag.arguments else tag.arguments[0]
    options = {
        "start-after": tag.first("start").replace("\\n", " "),
        "end-before": tag.first("end").replace("\\n", " "),
        "heading-offset": tag.first("heading-offset"),
        "language": tag.first("lang", "language"),
    }
    target = target or next(iter(tag.attributes.values()), "")
    return include(line, target, _given(**options), as_code=tag.says("code")) if target else None


def _given(**options: str | None) -> dict[str, str]:
    return {name: value for name, value in options.items() if value}
