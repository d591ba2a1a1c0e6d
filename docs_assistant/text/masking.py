"""Masking secrets. Every way into storage, a log or a model goes through `mask`.

Matching takes linear time: a rule starts only at the edge of a word, and each repetition is bounded or possessive.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from docs_assistant.notices import notice
from docs_assistant.text.strings import listed, repair

_SECRET_WORD = (
    r"(?=[acelmpst])(?:pass(?:word|wd|phrase)|(?<![a-z])p(?:ass|wd)|(?-i:(?<=[a-z])Pass)|(?<=[_-])pw|secret|token"
    r"|credentials?|(?:api|access|private|secret|signing|encryption|account|license|master|client|app|auth|session)"
    r"[_ -]?key(?:[_-]?(?:base|data))?)"
)
# Under these names a value counts only if it looks like a password: SORT_KEY=name and TOKEN_TTL=60 are none.
_WEAK_WORD = (
    rf"(?:{_SECRET_WORD}(?:s|[_-](?!file|path|dir|url|uri|name|id\b|arn|command|cmd|type|hash|sha)\w{{1,20}}+)"
    r"|(?<![a-z])auth|(?<=[a-z]_)(?<!cache_)(?<!public_)(?<!sort_)(?<!primary_)key)"
)
_SECRET_NAME = re.compile(f"(?:{_SECRET_WORD}|authorization)$", re.IGNORECASE)
_VALUE = (
    r"""(?:\\"(?P<escaped>[^"\\\n]{1,4096}+)\\"|[bfru]?"(?P<double>(?:[^"\\\n]|\\.){1,4096}+)"|"""
    r"""[bfru]?'(?P<single>[^'\n]{1,4096}+)'|["'`]?(?P<secret>(?:[^\s"'`&;]|'(?=\w)|[&;](?![\w ]{1,30}=))++))"""
)
_SIGN = r"""(?:\*\*|\\?["']?\]?)(?:: ?\w{1,10} (?==))?[ \t]{0,40}(?P<sign>=>|:=|=(?!=)|:(?!:))(?:\*\* )?[ \t]{0,40}"""
_PLACEHOLDER = re.compile(
    r"""\$[A-Z][A-Z_]*\d?(?:/.*)?|[01]|https?://[^@]*|\$[a-z_]+|\$[{(].*|\$env:.*|%\w+%|%s|<.*|\{.*|\[.*|\(.*|[*x.#…_-]+|[|>][-+]?
    |(?i:(?:your|my|the|some|example|sample|dummy|fake|replace|insert|enter)(?:[-_ ][a-z]+)+|.*[-_]here
        |x{3,}.*|.*x{6}.*|.*\.\.\.|changeme|redacted|masked|placeholder|true|false|null|none|nil|yes|no|on|off
        |required|optional|string|str|bytes|int|bool|read|write|inherit|basic|bearer|prompt
        |(?:my|your)?(?:password|passwd|pass|pwd|secret|token|key|api[-_]?key))
    |[A-Z]+(?:_[A-Z]+)+|(?:~|\.{1,2})?/[a-z_.][\w.-]*(?:/[\w.-]+)*|[A-Z]:\\.*
    |[a-z_]+(?:\.[A-Za-z_]+)*[(\[].*|(?:os|env|process|self|settings|config|secrets|var|args)\.[\w.]+""",
    re.VERBOSE,
)


# Secrets that their own form gives away.
_SHAPES = {
    "GitHub token": r"gh[pousr]_[A-Za-z0-9]{30,}+|github_pat_\w{30,}+",
    "GitLab token": r"gl(?:pat|dt|rt|ptt|cbt|oas)-[\w.-]{20,}+",
    "AWS access key": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",
    "Google key": r"AIza[\w-]{30,}+|ya29\.[\w.-]{30,}+|GOCSPX-[\w-]{20,}+",
    "Slack token": r"xox[abeoprs]-[\w-]{10,}+|xapp-\d-[\w-]{10,}+",
    "webhook URL": r"https://(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/[\w/-]{20,}+",
    "Stripe key": r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}+|whsec_[A-Za-z0-9]{24,}+",
    "Anthropic key": r"sk-ant-[\w-]{20,}+",
    "OpenAI key": r"sk-(?:proj|svcacct|admin|or)-[\w-]{20,}+|sk-[A-Za-z0-9]{20,}+",
    "npm token": r"npm_[A-Za-z0-9]{30,}+",
    "PyPI token": r"pypi-Ag[\w-]{30,}+",
    "Hugging Face token": r"hf_[A-Za-z0-9]{30,}+",
    "Docker token": r"dckr_(?:pat|oat)_[\w-]{20,}+",
    "SendGrid key": r"SG\.[\w-]{16,64}+\.[\w-]{16,}+",
    "Vault token": r"hv[sbr]\.[\w-]{20,}+",
    "age key": r"AGE-SECRET-KEY-1[A-Z0-9]{40,}+",
    "DigitalOcean token": r"do[opr]_v1_[a-f0-9]{64}",
    "Shopify token": r"shp(?:at|ss|ca|pa)_[a-fA-F0-9]{32}",
    "Databricks token": r"dapi[a-f0-9]{32}",
    "Twilio key": r"SK[a-f0-9]{32}\b",
    # Groq, xAI and Linear; then Grafana, Sentry, Atlassian and Tailscale
    "API key": r"(?:gsk_|xai-|lin_api_)[A-Za-z0-9]{30,}+|(?:glsa_|glc_|sntry[su]_|ATATT3|tskey-)[\w+/=-]{30,}+",
    "JWT": r"(?<!_)eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+",
}
_SHAPE = re.compile(
    r"(?:(?<![A-Za-z0-9-])|(?<=\\[nt])|(?<=%[23][0-9A-F]))(?:"
    + "|".join(f"({shape})" for shape in _SHAPES.values())
    + ")"
)
_PRIVATE_KEY = re.compile(  # to the END line; a paste that was cut short is masked as far as it looks like a key
    r"-----BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:(?!-----)[\s\S]){1,16384}+-----END [A-Z0-9 ]{0,60}-----|"
    r"(?:(?:\s|\\n)++(?:[\w+/=]{16,}+|(?:Proc-Type|DEK-Info): \S++))++)"
)

# Secrets that only their surroundings give away: the kind, words of which one must occur, and the pattern.
_NAMES = "pass pw secret token credential auth key"
_QUOTE = r"""\\?["']?"""
_GAP = r"[ \t]{0,40}"
_SETTINGS = [
    (kind, hints.split(), re.compile(pattern, re.IGNORECASE))
    for kind, hints, pattern in (
        ("URL password", "@", r"://[^\s:/@]{0,128}+:(?!\d+[/?#])(?P<secret>[^\s/]{1,256})@(?=[\w\[])"),
        ("URL password", "@", r"://[^\s:/@]{1,128}+:(?!\d+[/?#])(?P<secret>[^\s@]{1,256}+)@(?=[\w\[])"),
        ("URL password", "@", r"://(?P<secret>(?=[a-z]{0,255}\d)\w{24,256}+)@"),
        ("URL signature", "sig key=", r"[?&](?:sig|signature|x-amz-signature|key)=(?P<secret>[\w%+/=-]{16,}+)"),
        (
            "authorization header",
            "authorization",
            rf"authorization{_QUOTE}{_GAP}[:=]{_GAP}{_QUOTE}(?:(?:bearer|basic|token|apikey|negotiate|bot) +)?+"
            r"""(?P<secret>(?![a-z]?(?-i:[a-z]{1,14})\b[\s.,])[^\s"'`\\]{6,}+)""",
        ),
        ("authorization header", "bearer", r"\bbearer (?P<secret>(?=[a-z._-]{0,64}\d)[\w.~+/=-]{16,}+)"),
        ("cookie", "cookie:", r"""\bcookie: ?(?P<secret>[\w.-]{1,64}+=[^\n"']{8,}+)"""),
        ("password", "-u", r"""(?<!\S)(?:-u|--user)[ =]["']?[^\s:]{1,64}+:(?!\d+\b|//)(?P<secret>[^\s"'`]{4,}+)"""),
        ("password", "mysql", r"\bmysql(?:dump|admin)?\b[^\n]{0,120}? (?-i:-p)" + _VALUE),
        ("password", "login sshpass", r"\b(?:login|sshpass)\b[^\n]{0,120}? -p " + _VALUE),
        (
            "secret flag",
            _NAMES,
            rf"--(?!no-|ask-)(?<![\w-]--)(?:[a-z]{{1,20}}-){{0,4}}?{_SECRET_WORD} +(?![-=]){_VALUE}",
        ),
        ("secret value", "value:", rf"name: [\w-]{{0,64}}?{_SECRET_WORD}\n{_GAP}value: {_VALUE}"),
        ("secret value", "--value", rf"--key[ =][\w-]{{0,64}}?{_SECRET_WORD} --value[ =]{_VALUE}"),
        ("secret value", _NAMES, rf"{_SECRET_WORD}{_SIGN}{_VALUE}"),
        ("secret value", "</", rf"{_SECRET_WORD}>(?P<secret>[^<\s]{{1,256}}+)</"),
        ("secret value", _NAMES, rf"(?P<weak>{_WEAK_WORD}){_SIGN}{_VALUE}"),
        ("secret value", _NAMES, rf"(?P<weak>{_SECRET_WORD})(?: |: ?[|>]?-?\n{_GAP}){_VALUE}"),
        (
            "secret value",
            _NAMES,
            rf"{_SECRET_WORD}(?: (?:for|of|on|to)(?: [\w.-]{{1,30}}){{1,3}}?)? (?P<sign>is|was):? {_VALUE}",
        ),
    )
]
_FLAG_NOUNS = ("option", "options", "flags", "argument", "parameter", "value", "works", "instead")
_MASK = re.compile(r"\[masked ([\w ]{1,30})\]")

IsPublic = Callable[[str], bool]
"""Says whether a setting and its value, as written, are an example that anyone may read."""


def mask(text: str, is_public: IsPublic | None = None) -> str:
    """The text with each secret replaced by `[masked KIND]`. Masking twice changes nothing more."""
    text = _SHAPE.sub(_mask_shape, _PRIVATE_KEY.sub("[masked private key]", text))
    lowered = text.lower()
    for kind, hints, pattern in _SETTINGS:
        if not any(hint in lowered for hint in hints):
            continue
        pieces, position = [], 0
        for match, start, end in _values(pattern, text):
            if not (is_public and is_public(text[match.start() : end])):
                pieces += [text[position:start], f"[masked {kind}]"]
                position = end
        text = "".join([*pieces, text[position:]])
    return text


def mask_docs(text: str) -> str:
    """Docs are full of example passwords, which stay. What looks like a real secret does not."""
    return mask(text, lambda setting: not _looks_random(re.split(r"""[\s=:"']""", setting)[-1]))


def mask_data(value: Any, is_public: IsPublic | None = None) -> Any:
    """Mask every string in JSON-like data, and whole values that their keys mark as secret."""
    if isinstance(value, str):
        return mask(repair(value), is_public)
    if isinstance(value, list | tuple):
        return [mask_data(item, is_public) for item in value]
    if not isinstance(value, dict):
        return value
    masked = {}
    for key, item in value.items():
        name = value.get("key", key) if key == "value" else key  # {"key": "api_token", "value": …}
        if (
            _SECRET_NAME.search(str(name))
            and item
            and not isinstance(item, dict | bool)
            and not _is_placeholder(str(item).lstrip("["))
        ):
            masked[mask_data(key)] = "[masked secret value]" if not _MASK.search(str(item)) else mask_data(item)
        else:
            masked[mask_data(key)] = mask_data(item, is_public)
    return masked


def announce(before: str, after: str) -> None:
    """Tell the user which kinds of secret were taken out of their text."""
    if kinds := Counter(_MASK.findall(after)) - Counter(_MASK.findall(before)):
        notice(f"Masked before storing or sending: {listed(list(kinds))}.")


def without_masks(text: str) -> str:
    return _MASK.sub("", text)


def _mask_shape(match: re.Match[str]) -> str:
    return f"[masked {list(_SHAPES)[(match.lastindex or 1) - 1]}]"


def _values(pattern: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], int, int]]:
    for match in pattern.finditer(text):
        groups = match.groupdict()
        name = next(name for name in ("secret", "double", "single", "escaped") if groups.get(name))
        value = groups[name]
        if name == "secret" and not _is_placeholder(value):  # unquoted, so it may have run into what follows
            value = value.rstrip(",;.)}\\") or value
        is_harmless = _is_placeholder(value) or ("weak" in groups and not _looks_like_password(value))
        if not is_harmless and not (name == "secret" and _is_prose(match, value)):
            yield match, match.start(name), match.start(name) + len(value)


def _is_placeholder(value: str) -> bool:
    is_random = (
        not value.startswith(("$", "<", "{", "[masked", "http")) and "." not in value and _looks_random(value, 12)
    )
    return (bool(_PLACEHOLDER.fullmatch(value[:200])) and not is_random) or not re.search(r"\w", value)


def _looks_like_password(value: str) -> bool:
    """Letters and digits mixed, and not a UUID, commit id, version or dashed name."""
    is_id = re.fullmatch(
        r"(?i)[\da-f]{8}-[\da-f-]{27}|[\da-f]{7,12}|[\da-f]{40}|sha\d+:.*|(?-i:[a-z\d]+(?:[-./:_][a-z\d]+)+)", value
    )
    return len(value) >= 8 and bool(re.search(r"\d", value) and re.search("[A-Za-z]", value)) and not is_id


def _is_prose(match: re.Match[str], value: str) -> bool:
    """Whether "token: expired again" or "the password is wrong" is a sentence, not a setting."""
    sign = match.groupdict().get("sign")
    is_word = bool(re.fullmatch(r"[A-Za-z]?[a-z]{0,14}(?:-[a-z]{1,14})?[?!:]?|[A-Z]{1,8}|\d{1,3}", value))
    if sign in ("is", "was") and match.start("secret") and match.string[match.start("secret") - 1] == "`":
        return False
    if sign in ("is", "was"):
        return is_word or len(value) < 6 or not re.search(r"\d|[a-z][A-Z]|\w[^\w\s./-]", value)
    rest = match.string[match.end() : match.end() + 2]
    goes_on = bool(re.match(r" +[^\s#-]", rest)) or value.endswith("?")
    is_token = match[0].lower().startswith("token")  # also the word for a unit of text
    if is_token and value.isdecimal() and len(value) < 7:
        return True
    if sign == ":":
        before = match.string[max(match.start() - 60, 0) : match.start()].rpartition("\n")[2]
        return is_word and (
            goes_on or len(before.strip("- ").split()) > (0 if is_token and before.endswith(" ") else 2)
        )
    return (
        is_word and match[0].startswith("--") and sign is None and (goes_on or len(value) < 5 or value in _FLAG_NOUNS)
    )


def _looks_random(value: str, least: int = 16) -> bool:
    changes = len(re.findall(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])", value))
    return len(value) >= least and changes >= len(value) // 5 and "EXAMPLE" not in value
