"""Names that ordinary terms lose: keywords like `while`, operators like `??=`, and the signs in `C++` or `@Input`.

Each gets a term of its own, spelt in hexadecimal behind a mark that no word has.
"""

import re

from docs_assistant.library import terms
from docs_assistant.text.words import STOP_WORDS

KIND = (
    r"(?:(?:loop|statement|keyword|operator|expression|clause|block|function|method|command|flag|option|tag|action|"
    r"directive|decorator|attribute|variable|builtin|helper|file)s?|syntax)"
)
"""What a name may be called, as in "the with statement"."""
SIGN_BEFORE, SIGN_AFTER = r"[@$#.:&*%!\\_]{1,2}", r"(?:\+\+|[#!?*](?!\w))"
_HOLDS, _OPENS = "§", "¶"
_LONGEST = 60
_SIGNED = re.compile(
    r"(?<![\w.:@$#&*%\\)\]}-])(?:--?[A-Za-z][\w-]*|\.[A-Za-z]\w*(?:[.-]\w+)*|\$\d"
    rf"|{SIGN_BEFORE}[A-Za-z]\w*(?:-\w+)*)|\b[A-Za-z]\w*+{SIGN_AFTER}",
    re.ASCII,
)
_OPERATOR = re.compile(r"[!-/:-@\[-_{-~]{1,5}")
_CODE_SPAN = re.compile(r"(?<!`)`++([^`\n]++)`+")
_CALL = re.compile(r"(?<=[\w!?])\([^()]*\)$")
_BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?:\.\.\.|[…/ -])+(?=[a-z])")
_AROUND_NAME = re.compile(rf"(?i)^(?:[\d.]+ )?(?:the |an? )?(.+?)(?: {KIND})?$")
_BETWEEN_NAMES = re.compile(r",? (?:and|or|vs\.?|/) |, ")


def spelling(name: str) -> str:
    """The same for all ways to write it. Case counts only in a short flag."""
    name = _CALL.sub("", terms.plain(name).strip("` "))
    if name.startswith("-"):
        return re.split("(?<=\\w)[ =]", name if re.match(r"-\w", name) else name.lower())[0]
    return _BETWEEN_WORDS.sub(" ", name.lower())


def term(name: str) -> str:
    """Of the passages that hold the name."""
    return _HOLDS + spelling(name)[:_LONGEST].encode(errors="replace").hex()


def opening_term(name: str) -> str:
    """Of the first passage of a section that is called just that."""
    return term(name).replace(_HOLDS, _OPENS)


def is_term(any_term: str) -> bool:
    return any_term.startswith((_HOLDS, _OPENS))


def is_operator(name: str) -> bool:
    return bool(_OPERATOR.fullmatch(name))


def is_keyword(name: str) -> bool:
    """Whether it begins with a word that search otherwise passes over, like `with` or `if let`."""
    return spelling(name).partition(" ")[0] in STOP_WORDS


def is_signed(name: str) -> bool:
    return bool(_SIGNED.fullmatch(spelling(name)))


def needs_term(name: str) -> bool:
    return is_operator(name) or is_keyword(name) or is_signed(name)


def signed(text: str) -> list[str]:
    """Flags, and names with a sign before or after them. Some are only words that end a sentence."""
    return _SIGNED.findall(terms.visible(text))


def in_text(text: str, *, is_code: bool = False) -> list[str]:
    """The terms of the names in a sentence, or in a piece of code."""
    spans = [text] if is_code else _CODE_SPAN.findall(text)
    names = [name for name in signed(text) if name[-1] not in "?!" or any(name in span for span in spans)]
    names += [piece for span in spans for piece in span.split() if is_operator(piece) and (piece[1:] or piece == span)]
    names += [span for span in spans if not is_code and span.count(" ") < 2 and is_keyword(span)]
    return [term(name) for name in dict.fromkeys(names)]


def called(heading: str) -> list[str]:
    """The names that a heading consists of: "The `with` statement", "-v, --verbose", "Spread (...)"."""
    heading = terms.visible(heading).replace("`", "").strip()
    if beside := re.fullmatch(r"(.+) \((\S+)\)|(.+):? (\W+)", heading):
        words, symbol = filter(None, beside.groups())
        if is_operator(symbol) or is_signed(symbol) or is_keyword(symbol):
            return [symbol, *called(words)]
    names = [_AROUND_NAME.sub(r"\1", each) for each in _BETWEEN_NAMES.split(heading) if each]
    if not all(spelling(name).count(" ") <= (2 if is_keyword(name) else 0) for name in names):
        return []
    return names


def in_heading(heading: str) -> list[str]:
    """The terms of the names that a heading is about, whatever else it says."""
    names = [name for name in called(heading) if needs_term(name)]
    for name in list(filter(is_keyword, names)):  # "if...else" is about both, and "for users" about neither
        parts = spelling(name).split()
        names += parts if STOP_WORDS.issuperset(parts) or f"`{name}`" in heading else []
    pieces = [piece.strip("`") for piece in re.split(r"[\s(),]+", heading)]
    names += [piece for piece in pieces if is_operator(piece) and len(piece) > 1 and piece.strip("-.")]
    return [*map(term, filter(needs_term, names)), *in_text(heading)]
