"""Site generators' additions to Markdown, rewritten line for line into what CommonMark can parse.

Includes and tabs become marked headings, which interrupt a paragraph and so always stand alone.
"""

import html
import re

from docs_assistant.library.readers.document import version_note

INCLUDE, CODE_INCLUDE, TAB = "\ue000", "\ue001", "\ue002"

_FENCE = re.compile(r"[\s>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})(.*)")
_INCLUDE = re.compile(
    r"""-+8<-+ +["']([^"']+)["']"""  # MkDocs snippets
    r"|\{!\+?>? *([^\s!]+)[^!]*!\}"  # markdown-include
    r"""|\{%-? *include(?:[-_]markdown|_relative)? +["']?([^\s"']+).*%\}"""  # Jinja and Liquid
    r"""|\{\{[<%] *(?:include|readfile|insert|embed|import)[\w-]* +(?:\w+=)?["']?([^\s"']+).*\}\}"""  # Hugo
    r"|\{\{ *#include +([^\s}]+) *\}\}"  # mdBook
    r"|<!-- *@include: *(\S+?) *-->"  # VitePress
    r"|\{\* +(\S+).*\*\}"
)
_IMPORT = re.compile(r"""import +(?:(\w+)\b.*|.*) from +["'](.+)["'];?|import +["'].+["'];?""")
_TAB = re.compile(
    r"""(?:<(?:TabItem|Tab)\b|\{\{[<%] *tab\b|\{% *tab\b)"""
    r"""(?:.*?\b(?:label|title|name|header|tabName)=|.*?)["']([^"']*)"""
)
_ADDED_IN = re.compile(r"""\{\{[<%] *(?:new|added|since)(?:[-_]?in)? +(?:\w+=)?"?v?(\d[\d.]*)"? */?[>%]\}\}""")
_TAB_END = re.compile(r"</(?:TabItem|Tab)>|\{\{[<%] */tab *[>%]\}\}|\{% *endtab *%\}")
_COLON_FENCE = re.compile(r"(?::{3,}|/{3,}) *(?:\{?([\w.-]+)\}?)?[ |]*\[?(.*?)\]?")
_HIGHLIGHT = re.compile(r"\{[{%][<%]? *(/|end)?highlight\b *(\w*).*\}")
_OPEN_TO_CLOSE = {"<!--": "-->", "{/*": "*/}", "<script": "</script>", "<style": "</style>", "import {": " from "}

_CODE_SPAN = re.compile(r"(?:\{[\w:-]{1,40}\})?(?<![`\\])(`{1,3})(?!`)(.{1,1000}?)(?<!`)\1(?!`)")
_HTML_TAGS = (
    "a|abbr|b|big|br|center|dd|details|div|dl|dt|em|figcaption|figure|font|h[1-6]|hr|i|iframe|img|li|mark|ol|p|picture|"
    "pre|small|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul|video|[A-Z][a-z][A-Za-z.]{0,40}"
)
_INLINE_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (
            r"<!--.{0,2000}?-->|\{\{[<%].{0,500}?[>%]\}\}|\{%.{0,500}?%\}|\{ ?[#:.][^{}]{1,200}\}|\{/\*.{0,200}?\*/\}",
            "",
        ),
        (r"!\[[^\[\]]{0,300}\](?:\([^()]{0,500}\)|\[[^\[\]]{0,100}\])|\[![A-Z]{3,9}\]|\[\^\w{1,20}\]", ""),
        (r"(?<!\\)\[([^\[\]]{0,300})\](?:\((?:[^()]|\([^()]{0,100}\)){0,500}\)|\[[^\[\]]{0,100}\])", r"\1"),
        (r"</?(?:code|kbd|tt)(?:\s[^<>]{0,200})?>", "`"),
        (r"</t[dh]> ?(?=<t[dh])", " | "),
        (rf"</?(?:{_HTML_TAGS})(?:\s[^<>]{{0,1000}})?/?>", " "),
        (r"<(https?://[^<>\s]{1,500})>", r"\1"),
        (r"(?<![\w\\*])(\*{1,3}|_(?!_))(?=[^\s*_])(.{1,300}?)(?<=[^\s\\])\1(?![\w*])", r"\2"),
        (r"\\([!-/:-@\[-`{-~])", r"\1"),
    )
]


def normalize(text: str) -> str:
    lines: list[str] = []
    partials: dict[str, str] = {}
    fence = closer = ""
    for line in text.split("\n"):
        content = line.strip()
        opening = _FENCE.match(line)
        if closer:
            line, closer = "", "" if closer in line else closer
        elif highlight := _HIGHLIGHT.fullmatch(content):
            line, fence = "```" + highlight[2], "" if highlight[1] else "```"
        elif fence:
            if opening and opening[1].startswith(fence) and not opening[2].strip():
                fence = ""
        elif opening:
            fence = opening[1]
        elif closer := _unclosed(content):
            line = ""
        elif len(content) < 1000 and (rewritten := _rewrite(content, partials)) is not None:
            line = line[: len(line) - len(line.lstrip())] + rewritten
        lines.append(line)
    return "\n".join(lines)


def included_file(line: str) -> str | None:
    match = _INCLUDE.fullmatch(line.strip()) if len(line) < 1000 else None
    return next(filter(None, match.groups())) if match else None


def inline(source: str) -> str:
    """A paragraph's words, with code spans kept exactly and all other markup removed."""
    spans: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        is_role = match[0].startswith("{")
        spans.append("`" + re.sub(r" <[^<>]+>$", "", match[2]).lstrip("~") + "`" if is_role else match[0])
        return f"\ue003{len(spans) - 1}\ue004"

    text = _CODE_SPAN.sub(set_aside, " ".join(source.replace("\ue003", "").split()))
    for pattern, replacement in _INLINE_RULES:
        text = pattern.sub(replacement, text)
    text = re.sub(r"&#?\w{1,10};", lambda match: html.unescape(match[0]).strip("\ue003"), " ".join(text.split()))
    return re.sub("\ue003(\\d+)\ue004", lambda match: spans[int(match[1])], text)


def _unclosed(content: str) -> str:
    """What ends the comment, script or import that this line begins and does not end."""
    return next((end for start, end in _OPEN_TO_CLOSE.items() if content.startswith(start) and end not in content), "")


def _rewrite(content: str, partials: dict[str, str]) -> str | None:
    if not content.startswith(("-", "{", "<", "=", ":", "/", "(", "import ", "export const ", "export default ")):
        return None
    if target := included_file(content):
        return f"# {INCLUDE}{target}"
    if added := _ADDED_IN.fullmatch(content):
        return f"Added in version {added[1]}."
    if content.startswith("<<< "):
        return f"# {CODE_INCLUDE}{content.split()[1].lstrip('@')}"
    if imported := _IMPORT.fullmatch(content):
        if imported[1] and re.search(r"\.(?![jt]sx?$|svg$|png$|css$)\w+$", imported[2]):
            partials[imported[1]] = imported[2].removeprefix("!!raw-loader!")
        return ""
    if (used := re.fullmatch(r"<(\w+)\b[^<>]*/>|<CodeBlock.*\{(\w+)\}.*", content)) and (
        used[1] or used[2]
    ) in partials:
        return f"# {INCLUDE if used[1] else CODE_INCLUDE}{partials[used[1] or used[2]]}"
    if tab := re.fullmatch(r'===[+!]* +"(.*)"', content):
        return f'!!! tab "{tab[1]}"'
    if (tab := _TAB.match(content)) and not _TAB_END.search(content):
        return f"# {TAB}{tab[1]}"
    if _TAB_END.fullmatch(content):
        return f"# {TAB}"
    if colons := _COLON_FENCE.fullmatch(content):
        name, title = colons[1] or "", colons[2]
        return (
            f"# {TAB}{title}" if name in ("tab", "tab-item") else version_note(name, title) or (title and f"{title}:")
        )
    if heading := re.fullmatch(r"<h([1-6])\b[^<>]*>(.*)</h\1>", content):
        return f"{'#' * int(heading[1])} {heading[2]}"
    is_markup_only = content.startswith(("<", "{")) and not inline(content)
    return "" if is_markup_only or re.fullmatch(r"\([\w.-]+\)=|export (const|default) .*", content) else None
