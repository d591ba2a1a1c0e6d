"""A Markdown paragraph's words, from markdown-it's inline tokens and a few rules for what the dialects add."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, backtick
from markdown_it.token import Token

from docs_assistant.library.readers import inline_additions
from docs_assistant.library.readers.document import squeeze
from docs_assistant.library.readers.inline_additions import Surroundings

_MARKUP = r"[\\`*\[\]<&{]|!\[|==|%%|(?<![^\W_])_|_(?![^\W_])|:(?:material|octicons|fontawesome|simple)-"
_NEXT_MARKUP = re.compile(_MARKUP)
_PLAIN_CODE_SPAN = re.compile(r"(?<!`)`[^`*]++`(?!`)")
_BLOCK_ID = re.compile(r"(?:(?<=[.!?]) \^[A-Za-z\d-]+|(?:^|\s)\^[A-Za-z\d-]{4,})$")  # Obsidian's, and not ^C
_BOLD_LABEL = re.compile(r"\*\*([^\s*][^*]{0,200}[:：。」）])\*\*(?=\w)")  # CommonMark wants a space after it
_LINK_TARGET = re.compile(r"\((?:[^()]|\([^()]{0,100}\)){0,500}+\)|\[(?!\d+\])[^\[\]]{0,100}\]")


def inline(source: str, around: Surroundings | None = None) -> str:
    """A paragraph's words, with code spans kept exactly and all other markup removed."""
    source = _BLOCK_ID.sub("", source) if "^" in source else source
    if not _NEXT_MARKUP.search(_PLAIN_CODE_SPAN.sub("'", source)):  # as in most paragraphs
        return squeeze(source)
    around = around or Surroundings.of(source)
    parser = _parser()
    tokens = parser.inline.parse(source, parser, {"references": around.references, "around": around}, [])
    return squeeze("".join(_words(tokens)))


class _Parser(MarkdownIt):
    """Where a link leads is of no interest here."""

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link

    def validateLink(self, url: str) -> bool:
        return True


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("commonmark", {"html": False}).disable(["newline", "html_inline"])
    rules = parser.inline.ruler
    rules.at("text", _plain_text)
    rules.at("backticks", _code_span)
    rules.after("text", "additions", _addition)
    rules.after("image", "loose_link", _loose_link)
    return parser


def _words(tokens: list[Token]) -> list[str]:
    words = ["" if each.type == "image" else " " if each.type == "hardbreak" else each.content for each in tokens]
    opened: list[int] = []
    for at, token in enumerate(tokens):
        if token.type in ("em_open", "strong_open"):
            opened.append(at)
        elif token.type in ("em_close", "strong_close"):
            start = opened.pop()
            before, after = words[start - 1] if start else "", "".join(words[at + 1 : at + 2])
            is_glob = words[at - 1].endswith("/") and re.match(r"[./]\w", after)  # as in docs/*.md
            if is_glob or (at == start + 2 and _is_no_emphasis(token.markup, before[-1:], words[at - 1], after[:1])):
                words[start] = words[at] = token.markup
        elif token.type == "text" and "**" in token.content:
            words[at] = _BOLD_LABEL.sub(r"\1", token.content)
        elif token.markup == "autolink" and token.nesting > 0 and "://" not in words[at + 1]:
            words[at + 1] = f"<{words[at + 1]}>"  # more often a placeholder, as <host:port> is
    return words


def _is_no_emphasis(marks: str, before: str, inside: str, after: str) -> bool:
    """CommonMark finds some in `__init__`, `a*b*c` and `2**8 or 2**16`, where no writer means it."""
    if marks == "__":
        return inside.isidentifier() and inside.isascii() and inside.islower()
    is_in_word = bool(re.fullmatch(r"[A-Za-z\d]{2}", before + after))
    return is_in_word and (marks == "*" or not inside.isalpha())


def _plain_text(state: StateInline, silent: bool) -> bool:
    """Takes longer strides than markdown-it's own rule, which stops at every hyphen and colon."""
    found = _NEXT_MARKUP.search(state.src, state.pos, state.posMax)
    end = found.start() if found else state.posMax
    return end > state.pos and _emit(state, silent, state.src[state.pos : end], end)


def _code_span(state: StateInline, silent: bool) -> bool:
    """Keeps the backticks and the padding."""
    start, count = state.pos, len(state.tokens)
    is_found = backtick(state, silent)
    if len(state.tokens) > count:
        state.tokens[-1].content = inline_additions.unescaped_shortcodes(state.src[start : state.pos])
    return is_found


def _addition(state: StateInline, silent: bool) -> bool:
    found = inline_additions.at(state.src, state.pos, state.posMax, state.env["around"])
    return found is not None and _emit(state, silent, *found)


def _loose_link(state: StateInline, silent: bool) -> bool:
    """One whose address is a template or holds spaces, or whose reference is defined in another file."""
    start = state.pos + state.src.startswith("![", state.pos)
    if silent or state.src[start] != "[" or re.match(r"[A-Za-z\d_\]]\[", state.src[max(state.pos - 1, 0) : start + 1]):
        return False
    label_end = state.md.helpers.parseLinkLabel(state, start)
    if label_end < 0 or not (target := _LINK_TARGET.match(state.src, label_end + 1, state.posMax)):
        return False
    if start == state.pos:
        state.pos, state.posMax, limit = start + 1, label_end, state.posMax
        state.push("link_open", "a", 1)
        state.md.inline.tokenize(state)
        state.push("link_close", "a", -1)
        state.posMax = limit
    state.pos = target.end()
    return True


def _emit(state: StateInline, silent: bool, text: str, end: int) -> bool:
    if not silent:
        state.push("text", "", 0).content = text
    state.pos = end
    return True
