"""What a value looks like: a placeholder, a name, a code, or something that nobody would choose as any of those."""

import re
from typing import NamedTuple

VALUE = (
    r"""(?:\\"(?P<escaped>[^"\\\n]{1,4096}+)\\"|[bfrunN@]?"(?P<double>(?:[^"\\\n]|\\.){1,4096}+)"(?!\w)|"""
    r"""[bfrunN]?'(?P<single>[^'\n]{1,4096}+)'(?!\w)|["'`]{0,2}+(?P<secret>"""
    r"""(?:[^\s"'`&;\\]|["'`](?=[^\s,;:.)}\]>"'`*])(?<![\"'`]{2})|[&;](?![\w ]{1,30}=)|\\(?![n"])){1,300}+))"""
)
"""Quoted, or up to a space or the next setting of a URL or connection string. A long one is judged by its start."""
_LONG = 260
_REST = re.compile(r"""[^\s"'`\\]*+""")
MASK = re.compile(r"\[masked ([\w ]{1,30})\]")
VALUE_GROUPS = ("secret", "double", "single", "escaped")

_PLACEHOLDER = re.compile(
    r"""\$[A-Z][A-Z_\d]*(?:/.*)?|\$\d|[01]|https?://[^@]*|\$[a-z_]+|\$env:.*|\{env[:.].*|%\w+%|%s|[*x.#…_•-]+|[|>][-+]?|\[masked.*
    |(?i:(?:your|my|the|some|example|sample|dummy|fake|replace|insert|enter)(?:[-_ ][a-z]+)*
            [-_ ](?:password|pass|secret|token|key|value|me|this)|.*[-_]here
        |x{3,}.*|.*x{6}.*|.*\*{4}.*|.*\.\.\.|changeme|redacted|masked|placeholder|true|false|null|none|nil|undefined
        |yes|no|on|off|enabled|disabled|required|optional|string|str|bytes|int|bool|boolean|text|read|write|inherit
        |basic|bearer|prompt|include|omit|same-origin
        |(?:my|your)?(?:password|passwd|pass|pwd|secret|token|key|api[-_]?key))
    |[A-Z]+(?:_[A-Z]+)+|(?:~|\.{1,2})?/[a-z_.][\w.-]*(?:/[\w.-]+)*|[A-Z]:\\.*|(?:arn:|op://|vault:|ref\+|projects/).*
    |(?:os|env|process|self|this|settings|config|cfg|secrets|var|local|data|args|req|request)\.[\w.?!]+(?:[(\[].*)?""",
    re.VERBOSE,
)
_OPENS = re.compile(r"[$#%@]?[<{\[(]|[!$@:]|[A-Za-z_][\w.:]*[(\[<]")  # a template, a reference, a list or a call
_CALL = re.compile(r"[$#%@]|(?:[\w:]+\.)*(?:[A-Z]?[a-z_]{2,}\w*)[(\[<](?:$|[\"'$)\]]|[A-Za-z_]{3}|\w[,)])|\w+::")
_WORD = r"(?:[a-z]+|[A-Z]+|[A-Za-z]?[a-z]+(?:[A-Z]{1,6}[a-z]{2,}|Id|To|In|Of|Or|By)+[A-Z]{0,4})"
_PIECE = re.compile(rf"(?:{_WORD}|[A-Z][a-z]+)\d{{0,4}}|\d+[a-z]{{0,2}}|[a-z]\d+[a-z]")
_BETWEEN_PIECES = re.compile(r"""(?:[-_.:/ ,|'"()\[\]{}<>]|(?<=[a-z]{3})=|(?<=\))[?!;])+|^[$#%@!]+|\$(?=[{(A-Z])""")
_CODE = re.compile(
    r"[A-Z]{1,8}[-_]?\d{2,7}[A-Z]?|E[A-Z_]{3,20}|\d{1,3}[a-z]{0,3}|0x[\dA-Fa-f]{1,8}|v?\d+(?:\.\d+)+(?::\d+)?"
    r"|\d{4}-\d\d-\d\d\S*|(?i:(?:sha|md|aes|rsa|ed|base|utf|x|argon|pbkdf|oauth"
    r"|[ehrp]s|pkcs|tls|scram|ecdsa)[-_v]?\d\S{0,12})"
)
_MADE_UP = re.compile(
    r"[A-Za-z]?[a-z]*\d+|(?:[A-Za-z]++[-_!@#$%&*]?){1,5}(?:\d+[!@#$%&*?]+|[!@#$%&*]\d+)|(?:[A-Z][a-z]+){2,5}\d{2,}"
)
_SAYABLE = re.compile(r"[A-Z]?(?=[a-z]{0,3}[aeiouy])[a-z]{4,}|(?<![A-Za-z])(?:[A-Z]{4,}|[a-z]{3})(?![A-Za-z])")
_UUID_OR_HEX = re.compile(r"(?i)[\da-f]{8}-[\da-f-]{27}|[\da-f]{16,}")
# What people and programs say of a password, as opposed to saying it.
_SAID_OF_ONE = re.compile(
    r"(?i)[a-z]{0,6}|\w+(?:ed|ing|[^f]ly|ble|ive|ent|ant|tion|ory|al|ous|less|where|ure|ic)|(?:in)?(?:correct|valid)"
    r"|un\w+|plaintext|cleartext|default|complex|already|mismatch|expiry|expires|required|obsolete|elsewhere|changes"
)


class Secret(NamedTuple):
    kind: str
    setting_start: int
    """Where what gives it away begins."""
    start: int
    end: int

    def whole_end(self, text: str) -> int:
        """With the rest of a value that `VALUE` cut short."""
        rest = _REST.match(text, self.end) if self.end - self.start >= _LONG else None
        return rest.end() if rest else self.end


def value_of(match: re.Match[str]) -> tuple[str, int, bool]:
    """Of a pattern with `VALUE` in it: the value, where it starts, and whether it is quoted."""
    groups = match.groupdict()
    name = next(name for name in VALUE_GROUPS if groups.get(name))
    value = groups[name]
    if name == "secret" and not is_placeholder(value):  # it may have run into what follows
        value = value.rstrip(",;.)}\\") or value
    return value, match.start(name), name != "secret"


def is_placeholder(value: str) -> bool:
    """Or a reference to where the secret is kept."""
    value = value[:200].lstrip("\\")
    if not re.search(r"\w", value) or value.startswith(("[masked", "{{", "${{")):
        return True
    if _PLACEHOLDER.fullmatch(value):
        return not (looks_random(value, 12) and "." not in value and not is_wordy(value) and "xxx" not in value)
    is_closed = not re.search(r"[(\[<{]", value) or value.startswith(("<", "{", "(", "[")) or bool(_CALL.match(value))
    return bool(_OPENS.match(value)) and is_closed and is_wordy(value)


def is_wordy(value: str) -> bool:
    """Made of words and numbers, as names are."""
    pieces = [each for each in _BETWEEN_PIECES.split(value[:200]) if each]
    is_scraps = len(pieces) > 2 and sum(map(len, pieces)) < 2.5 * len(pieces) and not value.islower()
    return not is_scraps and all(_PIECE.fullmatch(each[:60]) for each in pieces)


def is_code(value: str) -> bool:
    """Such as an error's, a status, a version or an algorithm."""
    return bool(_CODE.fullmatch(value))


def is_ordinary_word(value: str) -> bool:
    return bool(_SAID_OF_ONE.fullmatch(value.rstrip("?!:")))


def looks_like_password(value: str) -> bool:
    """Something that a person made up, like hunter22, or anything random."""
    value = value.rstrip("?!:") if value[:-1].isalpha() else value
    if len(value) < 6 or is_code(value) or re.fullmatch(r"[\w.+-]+@[a-z\d-]+(?:\.[a-z]+)+", value):
        return False
    return bool(_MADE_UP.fullmatch(value)) or looks_generated(value)


def looks_generated(value: str) -> bool:
    if len(value) < 8 or is_code(value) or re.search(r"://|\]\(|`|\*\*|^[~.]{0,2}/[a-z]{3,}/", value):
        return False
    return bool(_UUID_OR_HEX.fullmatch(value)) or (not is_wordy(value) and share_in_words(value) < 0.8)


def share_in_words(value: str) -> float:
    """Of its letters, how many stand in something that could be a word."""
    return sum(map(len, _SAYABLE.findall(value))) / max(len(re.findall("[A-Za-z]", value)), 1)


def looks_random(value: str, least: int = 16) -> bool:
    changes = len(re.findall(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])", value))
    return len(value) >= least and changes >= len(value) // 5 and "EXAMPLE" not in value
