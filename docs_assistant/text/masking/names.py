"""Secrets that a name gives away: settings, flags, calls and plain speech."""

import re
from collections.abc import Iterator

from docs_assistant.text.masking import values
from docs_assistant.text.masking.patterns import Lazy
from docs_assistant.text.masking.values import VALUE, Secret
from docs_assistant.text.words import STOP_WORDS

PASSWORD = (
    r"(?:pass[_ -]?(?:wor[dt]|wd|phrase|code)|(?<![a-z])(?:pass|pwd?|ps[kw])|(?-i:(?<=[a-z])P(?:ass|wd?))"
    r"|(?:require|store|key|db|root|admin|user|bind|smtp|ssh)(?:pass|pwd?)"
    r"|masterauth|mnemonic|(?:seed|recovery) phrase)"
)
SECRET_WORD = (
    rf"(?:{PASSWORD}|secret[_-]?(?:string|value|text|id)|secret|token|credentials?|plaintext_value|(?<=_)"
    r"(?<![a-z]_)auth|(?<=_)sk|(?<![a-z])pat|(?-i:(?<=[a-z])Pat)|erlang.?cookie"
    r"|(?:api|access|private|secret|signing|encryption|account|licen[cs]e|master|client|app|application|auth|session"
    r"|shared|admin|subscription|unseal|recovery|hmac|certificate|integration"
    r"|service.?role)[_ -]?key(?:[_-]?(?:base|data))?)"
)
HINTS = (
    *("pass", "pw", "psk", "psw", "phrase", "mnemonic", "pin", "otp", " code", "seed", "salt", "pepper", "erlang"),
    *("secret", "token", "cred", "auth", "key", "pat", "_sk", "encrypt", "plaintext"),
)
IS_SECRET_NAME = re.compile(f"(?:{SECRET_WORD}|authorization)$", re.IGNORECASE)

# After these, a name is about a secret and does not hold one.
_ABOUT = (
    r"file|path|dir|url|uri|name|ids?\b|arn|ref|command|cmd|type|hash|sha"
    r"|len|size|count|ttl|exp|time|polic|field|header"
    r"|endpoint|prefix|env|var|method|mode|format|alg|vers|max|min|limit|source|provider|store|helper|encod|finger"
)
_NO_SECRETS_KEY = (
    r"(?:cache|public|pub|sort|primary|partition|foreign|host|idempotency|object|s3|row|hash|range|shard|group"
    r"|message|label|topology|project|issue|gpg|ssh|kms|lock|state|dedup"
    r"|lookup|index|unique|site|publishable)[_ .-]?key$"
)
# A word that may begin a secret's name, and the rest of the name.
_NAME = re.compile(
    rf"(?=[abcdehklmprstu])(?:(?P<strong>{SECRET_WORD})(?P<suffix>s|[_ -]?\d{{1,2}}(?=:)"
    rf"|[_-]?\d{{1,2}}|(?:[_-]|(?-i:(?=[A-Z])))[a-z]\w{{0,20}}+)?"
    r"|(?<![a-z])(?:auth|creds|salt|pin|otp|(?:backup|recovery|2fa|mfa) code"
    r"|encrypt|seed|pepper)|(?:(?<![a-z])key|(?-i:Key)))"
    r"""(?![\w-])(?=[ \t"'`*\]\\=:>(,)|’])""",
    re.IGNORECASE,
)
_SPACE = r"[ \t]{0,80}+"
_LINKS = {
    # name = value, in any language; also after a type, a prompt's default, or as an XML element
    "sign": rf"""(?:\*\*|\\?["'`]?[\])]?)(?:: ?[\w&\[\]]{{1,12}} (?==)| \w{{3,8}} """
    rf"""(?== ["'])| [\[(][^\n\])]{{1,30}}[\])])?{_SPACE}"""
    rf"(?P<sign>=>|:=|\?=|<-|===?(?= ?[\"'])|=(?!= )|:(?!:))(?:\*\* )?{_SPACE}"
    rf"(?:[|>][-+]?\n{_SPACE}|\n{_SPACE}(?=[\"'].{{1,200}}[\"'];))?",
    # setPassword("…"), define('PASSWORD', '…') and getenv("PASSWORD", "…")
    "call": r"""(?:\(|["']\)\.(?:fill|type|send_?keys|setValue)\(|["'], ?|["']\)? """
    r"""(?:\|\||\?\?|or) | (?:\|\||\?\?) )(?=[bu]?["'])""",
    "speech": r"(?: (?:for|of|on|to|in|i|we|they|you)(?: [\w.@'-]{1,30}){1,4}?)?"
    r"(?P<sign> (?:(?:is|was) (?:now|still|just|set to)|is|was|are|to|should be)|['’]s| [-–—]|,? it['’]?s):? ",
    "space": rf"(?P<sign>:?\n{_SPACE}(?:- )?|[\"'], ?(?=[\"'])|[ \t]{{1,80}}+(?:\|{_SPACE})?)",
}
_AFTER_NAME = {name: Lazy(link + VALUE, re.IGNORECASE) for name, link in _LINKS.items()}
_ELEMENT = re.compile(r">(?:<!\[CDATA\[)?(?P<secret>\S{1,256}?)(?:\]\]>)?</")
_CHANGED_TO = re.compile(rf" -> {VALUE}")
_PHRASE = re.compile(r"[a-z]{2,12}(?: [a-z]{2,12}){2,23}(?= *(?:$|[\n#\"']))")
_WHOLE_NAME = re.compile(r"[\w./-]*$")
_NOT_A_SECRET = re.compile(
    r"(?i)(?:proxy|cgi|wsgi|grpc|cached)_pass$|(?:page|next|continuation|cancellation"
    r"|sync)_?token$|checksum/|tokens$|\.signingkey$"
)
_NAMES_A_RESOURCE = re.compile(
    r"(?i)(?:^|pull|existing|tls|cert|config|env|from|credentials|ca|[./])[_-]?(?:secret|credentials?)$"
)
_RESOURCE = re.compile(r"[a-z][a-z\d]*(?:[-./_][a-z\d]+)+")
_VARIABLE = re.compile(r"(?i)[\w.]*(?:pass|pwd|secret|token|key|cred)[a-z_]*|[a-z_]+(?:\.[a-z_]+)+")
_TROUBLE = frozenset({"not", "no", "error", "failed", "denied", "invalid", "incorrect", "required", "too", "must"})
_LOOKED_BACK = 80


def find(text: str) -> Iterator[Secret]:
    position = 0
    while name := _NAME.search(text, position):
        position = name.end()
        for secret in _after(name):
            position = secret.end
            yield secret


def _after(found: re.Match[str]) -> Iterator[Secret]:
    text, name = found.string, _Name(found)
    if _NOT_A_SECRET.search(name.whole) or name.is_about_one or re.search(r"arn:\S*$", name.before):
        return
    if name.is_strong and (element := _ELEMENT.match(text, found.end())) and not values.is_placeholder(element[1]):
        yield Secret("secret value", found.start(), *element.span(1))
        return
    for link, pattern in _AFTER_NAME.items():
        if not (match := pattern.compiled.match(text, found.end())):
            continue
        value, start, is_quoted = values.value_of(match)
        phrase = _PHRASE.match(text, start) if name.is_password and link in ("sign", "speech") else None
        if phrase and not (STOP_WORDS | _TROUBLE).intersection(phrase[0].split()) and _may_be_a_phrase(name, link):
            yield Secret("secret value", found.start(), *phrase.span())
            return
        is_secret = not values.is_placeholder(value) and _JUDGES[link](name, match, value, is_quoted)
        if is_secret:
            yield Secret("secret flag" if name.is_flag else "secret value", found.start(), start, start + len(value))
        is_old_a_value = is_quoted or value == "null"
        if (
            link == "sign" and name.is_strong and (changed := _CHANGED_TO.match(text, match.end()))
        ):  # as terraform shows
            value, start, _ = values.value_of(changed)
            if is_old_a_value and not values.is_placeholder(value):
                yield Secret("secret value", found.start(), start, start + len(value))
        if is_secret or link in ("sign", "call"):
            return


class _Name:
    """A secret-looking name, and how it stands in its line."""

    def __init__(self, match: re.Match[str]) -> None:
        line = match.string[max(match.start() - _LOOKED_BACK, 0) : match.start()].rpartition("\n")[2]
        prefix = _WHOLE_NAME.search(line[-40:])
        assert prefix is not None  # it matches nothing, too
        self.whole = prefix[0] + match[0]
        self.before = line[: len(line) - len(prefix[0])]
        self.is_about_one = bool(
            re.match(rf"(?i)[_-]?(?:{_ABOUT})", match["suffix"] or "")
            or re.search(f"(?i){_NO_SECRETS_KEY}", line + match[0])
        )
        self.is_strong = bool(match["strong"]) and not (match["suffix"] or "").strip("_- 0123456789")
        self.is_bare = self.whole.isalpha() and not prefix[0]
        self.is_flag = self.whole.startswith("-")
        self.is_password = self.is_strong and bool(re.fullmatch(PASSWORD, match["strong"], re.IGNORECASE))
        self.is_password |= self.is_strong and len(match["strong"]) > 5 and match["strong"].lower().endswith("pass")

    @property
    def begins_its_line(self) -> bool:
        """As a setting does, and unlike the end of a message such as "cannot load token"."""
        return not re.search(r"\w[\])]?:? $", self.before) or bool(re.fullmatch(r"\s*(?:export|set|ENV) ", self.before))


def _by_its_look(name: _Name, value: str) -> bool:
    """Where the name or the place leaves room for doubt."""
    if re.search(r"(?i)(?<![a-z])(?:pin|otp|code)$", name.whole):
        return value.isdecimal() and len(value) >= 4
    if name.is_bare and not name.is_strong:
        return values.looks_generated(value) and values.looks_random(value) and not _has_a_word(value)
    is_commit = not name.is_strong and not name.whole.isupper() and re.fullmatch(r"[\da-f]{7,12}|[\da-f]{40}", value)
    return values.looks_like_password(value) and not is_commit and " " not in value


def _is_setting(name: _Name, match: re.Match[str], value: str, is_quoted: bool) -> bool:
    sign, rest, lowered = match["sign"], match.string[match.end() : match.end() + 2], name.whole.lower()
    is_message = sign == ":" and not (is_quoted and match[0][0] in "\"'\\") and not name.begins_its_line
    if not name.is_strong or lowered in ("pass", "pat") or (name.whole.endswith("PWD") and name.is_bare):
        return _by_its_look(name, value) or (lowered == "pass" and not is_message and _is_made_up_word(value))
    if _NAMES_A_RESOURCE.search(name.whole.lstrip("-")) and _RESOURCE.fullmatch(value) and values.is_wordy(value):
        return False
    if is_message or (sign == ":" and not is_quoted and re.match(r" [^\s#-]", rest)):
        is_last = not rest.strip() and name.is_password
        return _by_its_look(name, value) or (is_last and _is_made_up_word(value)) or (is_quoted and name.is_password)
    if (not is_quoted and _is_code_text(name, match, value)) or STOP_WORDS.intersection(value.lower().split()[:-1]):
        return False  # the second is a label, as in "forgotPassword": "Forgot your password?"
    if not name.is_password and name.is_bare:  # "token" is also a unit of text, and "secret" a kind of resource
        return not (values.is_code(value) or values.is_ordinary_word(value) or (value.isdecimal() and len(value) < 7))
    return name.is_password or (
        not (value.isdecimal() and len(value) < 7) and not re.fullmatch(r"[~^>=]*\d+(?:\.\d+)+", value)
    )


def _is_code_text(name: _Name, match: re.Match[str], value: str) -> bool:
    """Whether a program passes a variable here, as in `connect(password=db_password)`."""
    is_in_a_program = match[0].rstrip().endswith((",", ")", ";")) or " = " in match[0] or "(" in name.before
    is_a_name = bool(_VARIABLE.fullmatch(value)) or len(value) < 6 or "(" in value
    return is_in_a_program and values.is_wordy(value) and is_a_name


def _is_argument(name: _Name, match: re.Match[str], value: str, is_quoted: bool) -> bool:
    is_a_setter = re.match(r"(?i)(?:.*\.)?(?:set|with)", name.whole) and name.is_password
    is_default = name.is_password and not name.is_bare and name.whole.isupper() and not values.is_ordinary_word(value)
    return _by_its_look(name, value) or bool(is_a_setter) or (is_default and value.isalpha() and value.islower())


def _is_told(name: _Name, match: re.Match[str], value: str, is_quoted: bool) -> bool:
    is_set_off = is_quoted or match.string[match.start("secret") - 1] == "`"
    ends_clause = (
        bool(
            re.match(
                r"$|[\n,.]| (?:and|but|if|for|on|in|so|now|btw|by)\b",
                match.string[match.start("secret") + len(value) :][:6],
            )
        )
        if not is_quoted
        else True
    )
    if name.whole.lower() == "pass" and match["sign"] == " to":
        return False
    if name.is_password and (is_set_off and not values.is_ordinary_word(value) and not values.is_code(value)):
        return True
    return _by_its_look(name, value) or (name.is_password and ends_clause and _is_made_up_word(value))


def _follows(name: _Name, match: re.Match[str], value: str, is_quoted: bool) -> bool:
    """With only space between them: a flag's argument, a line of a config file or a table, or a sentence."""
    if value.startswith(("-", "=")) and not is_quoted and not values.looks_generated(value.partition("=")[0]):
        return False
    if name.whole.startswith(("--no-", "--ask-")) or (name.whole in ("pass", "Pass") and not name.before.isspace()):
        return False
    is_named = _NAMES_A_RESOURCE.search(name.whole.lstrip("-")) and values.is_wordy(value)
    if is_named or (
        not name.is_flag
        and "=" in value.rstrip("=")
        and values.is_wordy(value.partition("=")[0])
        and not name.is_password
    ):
        return False
    ends_line = not match.string[match.end() : match.end() + 40].partition("\n")[0].strip(" |;")
    is_a_setting = name.is_flag or (
        ends_line and not name.whole.istitle() and (name.begins_its_line or not name.is_bare)
    )
    is_plain = is_a_setting and name.is_password and "\n" not in match["sign"]
    is_sql = (
        name.is_password
        and is_quoted
        and (name.whole.isupper() or _PHRASE.fullmatch(value))
        and not STOP_WORDS.intersection(value.split())
    )
    return _by_its_look(name, value) or bool(is_sql) or (is_plain and (is_quoted or _is_made_up_word(value)))


def _has_a_word(value: str) -> bool:
    return bool(re.search(r"(?:^|[-_./=(])(?:[A-Za-z][a-z]{3,}|[A-Z]{4,})(?:$|[-_./=(:)])", value))


def _is_made_up_word(value: str) -> bool:
    return value.isalpha() and value.islower() and not values.is_ordinary_word(value)


def _may_be_a_phrase(name: _Name, link: str) -> bool:
    return (
        "phrase" in name.whole.lower()
        or name.whole.lower() == "mnemonic"
        or (link == "sign" and name.begins_its_line and name.whole != "passwd")
    )


_JUDGES = {"sign": _is_setting, "call": _is_argument, "speech": _is_told, "space": _follows}
