"""Secrets with a fixed place in some syntax: URLs, headers, SQL, dotfiles and well-known calls."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from docs_assistant.text.masking import values
from docs_assistant.text.masking.names import PASSWORD, SECRET_WORD
from docs_assistant.text.masking.patterns import Lazy
from docs_assistant.text.masking.values import VALUE, Secret


class _Idiom(NamedTuple):
    kind: str
    hints: list[str]
    """Words of which one must occur. Looking for them is much faster than the pattern."""
    pattern: Lazy
    fits: Callable[[str], object]


def _idiom(kind: str, hints: str, pattern: str, fits: Callable[[str], object] = bool) -> _Idiom:
    return _Idiom(kind, hints.split(), Lazy(pattern, re.IGNORECASE | re.MULTILINE), fits)


def _is_no_word(value: str) -> bool:
    return not values.is_ordinary_word(value)


def _may_be_a_password(value: str) -> bool:
    return values.looks_like_password(value) or (value.isalpha() and value.islower() and _is_no_word(value))


_QUOTE = r"""\\?["']?"""
_GAP = r"[ \t]{0,40}"
_QUOTED = rf"""(?=[bunN]?["']){VALUE}"""
_UP_TO_THE_HOST = r"""(?P<secret>(?:(?!\?\w{1,20}=|://|@[a-z][\w-]{1,60}\.[\w.:-]{2,80}/|["'][,}\]])\S){1,256})@"""
_IDIOMS = (
    _idiom("URL password", "@", rf"://[^\s:/]{{0,128}}+:(?!\d+[/?#]){_UP_TO_THE_HOST}(?=[\w\[$<{{/])"),
    _idiom("URL password", "@", r"://(?P<secret>(?=[a-z]{0,255}\d)[\w-]{24,256}+):?@"),
    _idiom("URL password", "@tcp( @unix(", rf"(?<![\w.-])[\w.-]{{1,64}}+:{_UP_TO_THE_HOST}(?:tcp|unix)\("),
    _idiom("URL password", "jdbc:oracle", rf"jdbc:oracle:\w+:\w{{1,30}}/{_UP_TO_THE_HOST}"),
    _idiom(
        "URL signature",
        "sig key= code= jwt=",
        r"[?&](?:sig|signature|x-(?:amz|goog)-signature|key|code|jwt)=(?P<secret>[\w%+/=.-]{16,}+)",
        values.looks_generated,
    ),
    _idiom(
        "authorization header",
        "authorization",
        rf"authorization{_QUOTE}\]?{_GAP}(?:=>|[:=]|[, ](?= ?[\"'])){_GAP}{_QUOTE}"
        r"(?:(?:bearer|basic|token|api-?key|negotiate|bot|splunk|ssws|geniekey|ntlm|oauth|key) +)?+"
        r"""(?P<secret>[^\s"'`\\]{6,}+)""",
        values.looks_like_password,
    ),
    _idiom(
        "authorization header",
        "bearer basic",
        r"\b(?:bearer|basic) (?P<secret>[\w.~+/=-]{16,}+)",
        values.looks_generated,
    ),
    _idiom("cookie", "cookie", r"""(?:\bcookie["']?: ?|--cookie )["']?(?P<secret>[\w.-]{1,64}+=[^\n"']{8,}+)"""),
    _idiom(
        "cookie",
        "sess sid=",
        r"(?:sess(?:ion)?_?(?:id)?|\bsid)=(?P<secret>[\w%.+/=-]{20,}+)",
        lambda value: values.looks_random(value) and "-" not in value,
    ),
    _idiom(
        "password",
        "identified",
        rf"\bidentified (?:with \w{{1,40}} )?by (?:password )?(?![a-z]{{1,9}} |0x){VALUE}",
        _is_no_word,
    ),
    _idiom(
        "password",
        "machine default",
        rf"\b(?:machine \S{{1,200}}|default)\s+(?:(?:login|account) \S{{1,100}}\s+){{0,2}}password {VALUE}",
    ),
    # .pgpass: host, port, database, user and password
    _idiom(
        "password",
        ":",
        r"(?<![^\s\"'])(?:[a-z][\w.-]{0,200}|\*|\d+(?:\.\d+){3}):(?:\d{4,5}"
        r"|\*):[a-z*][\w-]{0,63}:[a-z*][\w.@-]{0,63}:(?P<secret>\S{4,}?)(?=[\"']? >|[\"']?$)",
    ),
    _idiom("password hash", "$", r"(?<![\w$])(?P<secret>\$(?:2[aby]|[156y]|apr1|argon2id?)\$[\w./$=,+]{20,}+)"),
    _idiom("password", "auth sasl", rf"(?:\bauth|\]:\d{{2,5}}) [\w.@-]{{2,64}}:{VALUE}$", values.looks_like_password),
    _idiom("password", "expect", r"assword\W{1,4}\n\s{0,20}send (?:-- )?\"(?P<secret>[^\"\\]{1,200})"),
    _idiom("password", "userlist", rf"""^"[\w.@-]{{1,64}}" {_QUOTED}$"""),
    _idiom("secret value", "pragma", rf"\bpragma (?:re)?key ?= ?{_QUOTED}"),
    _idiom("secret value", "form-data", rf"""form-data; name="\w{{0,30}}?{SECRET_WORD}"\s+{VALUE}"""),
    # What a command prints that shows a secret
    _idiom(
        "secret value",
        "cat base64 print echo",
        rf"(?:\b(?:cat|printenv|echo) \S{{0,100}}?(?:{SECRET_WORD}|\.key)\b|base64 (?:-d"
        rf"|--decode))[^\n]{{0,20}}\n(?P<secret>\S{{8,}}+)$",
        values.looks_generated,
    ),
    # An argument of a call that logs in, signs or encrypts
    _idiom(
        "password",
        "auth login cred connect pdo sign verify hmac fernet crypt keystore hash cipher",
        r"""(?:auth ?[=:] ?[(\[]|(?:auth\w{0,20}|login|credentials?(?:\.\w{1,10})?"""
        r"""|connect(?:ion)?|pdo|keystore\.load)\("""
        r"""(?:(?:["'][^"'\n]{1,200}["']|[\w.$]{1,60}), ?){0,2}?)(?:["'][^"'\n]{1,80}["']|[\w$]{1,30}), ?"""
        rf"""{_QUOTED}(?=[)\].]|, ?+(?!["']))""",
        _may_be_a_password,
    ),
    _idiom(
        "secret value",
        "sign verify hmac fernet crypt hashpw",
        rf"""(?:(?:jwt\.(?:sign|verify|encode|decode)|hmac)\([^\n]{{1,120}}?, ?|"""
        rf"""(?:fernet|crypt|hashpw|hmac\.new)\(){_QUOTED}""",
        _may_be_a_password,
    ),
    _idiom(
        "password",
        "stdin chpasswd passwd sudo secret",
        rf"\b(?:echo|printf)(?: -n)? {VALUE} \|[^\n|]{{0,200}}?(?:-stdin|chpasswd|cryptsetup"
        r"|sudo -S|secrets? (?:create|set|put|versions))",
    ),
    _idiom("password", "auth", rf"(?:^|> )(?-i:AUTH) (?:[a-z]\w{{0,30}} )?{VALUE}$", _is_no_word),
    # In speech: "use X as the password", and "log in with admin / X"
    _idiom(
        "secret value",
        "pass token key secret",
        rf"(?<!\S)(?:(?<=with )|(?<=use )|(?<=using )|(?<=tried )|(?=\S{{0,30}}\d)){VALUE} "
        rf"(?:as|is) (?:the|my|our) (?:\w{{1,12}} )?{SECRET_WORD}\b",
        _may_be_a_password,
    ),
    _idiom(
        "password",
        "log cred sign pass",
        r"\b(?:log(?:ged|ging)? ?in|sign(?:ed|ing)? ?in|cred(?:ential)?s"
        rf"|user\w*/{PASSWORD})(?: [\w-]{{1,20}}){{0,6}}?[:=]? "
        rf"[\w.@-]{{2,64}}(?: / |[:/](?!//)){VALUE}",
        lambda value: values.looks_like_password(value) and not re.match(r"\d{2,5}\b", value),
    ),
)


def find(text: str, lowered: str) -> Iterator[Secret]:
    for idiom in _IDIOMS:
        for match in idiom.pattern.compiled.finditer(text) if any(hint in lowered for hint in idiom.hints) else ():
            value, start, _ = values.value_of(match)
            value = match["secret"] if idiom.kind == "URL password" else value
            if not values.is_placeholder(value) and idiom.fits(value):
                yield Secret(idiom.kind, match.start(), start, start + len(value))
