"""Secrets in no known place: gibberish that stands near talk of secrets, and is not labelled as an id or a digest."""

import re
from collections.abc import Iterator

from docs_assistant.text.masking import values
from docs_assistant.text.masking.values import Secret

_NEAR = 150
_TALK = re.compile(
    r"(?i)passw|passphrase|pwd|\bpw\b|secret|token|\bcred|(?<!pub)(?<!public )"
    r"(?<!host )key\b|\bauth\b|log ?in|hmac|crypt"
)
_RUN = re.compile(r"""[^\s"'`\\]{10,200}+""")
_LEADING_NAME = re.compile(r"(?:[-\w.]*[A-Za-z]{3}[-\w.]*[=:](?!=|$))+|https?://\S*[/:]")
_LABELLED = re.compile(
    r"(?i)(?:(?<![a-z])(?:u?u?id|kid|rev|ref|tag|nonce|state|run|job|pod|build|at"
    r"|line)|(?-i:I[dD])|sha\S{0,4}|md5|hash|sum|digest"
    r"|commit|etag|print|integrity|serial|pub\w*[ _-]?key|public\w*|ssh-\w+"
    r"|ecdsa\S+|trace\w*|request|accessor|version|cursor"
    r"|host key|site.?key|(?:page|next|continuation).?token|cache.?key"
    r"|idempotency.key|signingkey|checksum/\w+|cert\w*|-keys?)"
    r"(?: is)?\W{0,12}$"
)
_HEX = re.compile(r"[\da-f]{32}|[\da-f]{48}|[\da-f]{64}")
_PLAIN = re.compile(r"[\w+/-]+={0,2}")


def find(text: str) -> Iterator[Secret]:
    for run in _RUN.finditer(text) if _TALK.search(text) else ():
        name = _LEADING_NAME.match(run[0])
        start = run.start() + (name.end() if name else 0)
        value = text[start : run.end()].rstrip(".,;")
        is_hex = bool(_HEX.fullmatch(value))
        if not (is_hex or _is_gibberish(value)) or values.is_placeholder(value):
            continue
        before = text[max(start - _NEAR, 0) : start]
        around = before[-40:].rpartition("\n")[2] if is_hex else before + text[run.end() : run.end() + _NEAR]
        if _TALK.search(values.MASK.sub("", around)) and not _LABELLED.search(before[-40:]):
            yield Secret("secret value", start, start, start + len(value))


def _is_gibberish(value: str) -> bool:
    """Short with symbols, as a generated password is, or long without, as a token is."""
    is_plain = bool(_PLAIN.fullmatch(value))
    if not (20 <= len(value) <= 100 if is_plain else 10 <= len(value) <= 40) or value.islower() or value.isupper():
        return False
    has_letters = len(re.findall("[A-Za-z]", value)) >= 0.4 * len(value)
    is_syntax = re.search(
        r"[a-z]-[a-z]\]|[A-Z]-[A-Z]|0-9|%[YmdHMS]\W%|\w\.\w{2}|\d:\d\d|[a-z]{2},|%20|&[a-z]{2,4};|\*\*|0x", value
    )
    return has_letters and values.share_in_words(value) < 0.5 and not is_syntax and not values.is_wordy(value)
