"""Cautious rules that find lasting facts in what a user says. When in doubt, they find nothing."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from docs_assistant.records.statement import Statement
from docs_assistant.text import words
from docs_assistant.text.vocabulary import OTHER_WORDS_FOR
from docs_assistant.understanding import vocabulary as known

_MAX_CLAUSE_WORDS = 20
_MAX_LINES = 4

_ADVERB = r"(?:(?:now|also|still|currently|actually|just|recently|all|both|really|finally) )*"
_HABIT = r"always|usually|never|only|mostly|mainly|normally|typically|generally|primarily|exclusively"
_AM = rf"(?:i'?m|i am|we'?re|we are) {_ADVERB}"
_I = rf"(?:i|we|(?:my|our) team) {_ADVERB}"
_MOVED = rf"(?:i|we)(?:'ve| have)? {_ADVERB}(?:switched|moved|migrated|changed|transferred)(?: over| back)?"
_OPENER = re.compile(
    r"(?i)^(?:(?:hi|hey|hello|ok|okay|so|well|also|and|but|btw|fyi|actually|oh|note|correction|update|heads up|now"
    r"|by the way|for (?:context|reference|the record|future reference)|just so you know|these days|nowadays"
    r"|from now on|(?:please )?(?:remember|note|keep in mind)(?: that)?)\b[\s,:!-]*)+"
)
_CLAUSE_BREAK = re.compile(
    r"(?i)\s*(?:;| [-–—]+ |—|(?:,| and| but| so| because| since)+ (?=(?:i|i'm|we|we're|my|our)\b)"
    r"|(?:,| and| but| so|:)+ "
    r"(?=(?:how|what|what's|which|where|why|is|are|can|could|do|does|should|will|any|please)\b)|, so )"
)
_TAIL = re.compile(
    r"(?i)(?:,? (?:now|these days|nowadays|anymore|btw|by the way|from now on|instead|too|as well|recently"
    r"|last (?:week|month|year)))+$"
)
_CHANGE = re.compile(
    r"(?i)\b(?:now|these days|nowadays|instead|switched|moved|migrated|changed|promoted|actually|new)\b"
)
_PASTED = re.compile(
    r"""^\s|^[>$#\[{|<"']|^\d+[-:/]\d|^\w+(?:Error|Exception)\b|^(?:INFO|WARN\w*|ERROR|DEBUG|FATAL)\b"""
)
_FILLER = frozenset(
    words.terms("main primary default current preferred favourite favorite new usual work own daily go")
)
_STAGES = {"prod": "production", "production": "production", "staging": "staging", "dev": "dev", "qa": "qa"}
_SAME_TOPIC = {"job": "role", "titl": "role", "job titl": "role", "posit": "role", "depart": "team", "squad": "team"}
_SAME_TOPIC |= {"compani": "employer", "id": "editor", "oper system": "os", "distro": "os", "time zone": "timezone"}
_SAME_TOPIC |= {"laptop os": "os", "machin os": "os", "timezon": "timezone", "employ": "employer", "locat": "location"}


def extract(message: str) -> list[Statement]:
    found = []
    for sentence in _own_sentences(message):
        if known.UNSURE.search(re.split(r"(?i)\b(?:how|what|which|is there|can|should)\b", sentence)[0]):
            continue
        for clause in _clauses(sentence):
            is_safe = not (
                known.SENSITIVE.search(clause) or known.PASSING.search(clause) or known.UNSURE.search(clause)
            )
            if is_safe and len(clause.split()) <= _MAX_CLAUSE_WORDS and (statement := _parse(clause, trusted=False)):
                found.append(replace(statement, is_change=bool(_CHANGE.search(sentence))))
    return found


def understand(text: str) -> Statement:
    """A fact that was given on purpose is kept as it is; the rules only look for its topic."""
    clause = _OPENER.sub("", text.replace("’", "'")).rstrip(".! ")
    clause = re.sub(r"(?i)^(?:the )?user's\b", "My", clause)
    clause = re.sub(r"(?i)^(?:the )?user is\b", "I am", clause)
    clause = re.sub(rf"(?i)^(?:the )?user ((?:{_HABIT}|now) )?(\w+?)s\b", r"I \1\2", clause)
    is_single = len(words.sentences(clause)) == 1 and len(list(_clauses(clause))) == 1 and len(clause) < 300
    statement = _parse(clause, trusted=True) if is_single else None
    return replace(statement or Statement(""), text=text, is_change=bool(_CHANGE.search(text)))


def _own_sentences(message: str) -> Iterator[str]:
    """Leave out what was pasted or quoted: code, logs, and whatever a line ending in a colon introduces."""
    text = re.sub(r'(?s)```.*?(?:```|$)|"[^"\n]* [^"\n]*"|“[^”]*”', " that ", message[:4000].replace("’", "'"))
    lines = [line for line in text.split("\n") if line.strip()]
    for line in lines[: 1 if len(lines) > _MAX_LINES else None]:
        if _PASTED.match(line):
            return
        yield from words.sentences(line)
        if line.rstrip().endswith(":"):
            return


def _clauses(sentence: str) -> Iterator[str]:
    pieces = [_OPENER.sub("", piece).strip() for piece in _CLAUSE_BREAK.split(sentence)]
    for piece in filter(None, pieces):
        if words.is_question(piece):
            return
        yield piece.rstrip(".!,: ")


def _parse(clause: str, *, trusted: bool) -> Statement | None:
    plain = _TAIL.sub("", clause)
    if ended := _full(
        rf"{_I}(?:no longer \w+(?: (?:in|on|at|to))?|(?:have )?(?:stopped|quit) \w+ing|left) (.+)", plain
    ) or (
        clause.endswith("anymore") and _full(rf"(?:{_I}(?:don't|do not) \w+|{_AM}not)(?: (?:in|on|at|to))? (.+)", plain)
    ):
        return Statement("", ends=ended[1])
    instead = _full(r"(.+?),? (?:not|instead of|rather than|over) (.+)", plain)
    if instead and len(instead[1].split()) > 2 and not re.search(r"(?i)\b(?:is|are|am|do|does)$", instead[1]):
        plain = instead[1]
    if not trusted and known.TROUBLE.search(re.sub(r"(?i)back up", "", plain)):
        return None
    statement = _about_self(plain) or _about_move(plain) or _about_thing(plain, trusted) or _about_habit(plain)
    if not statement or not words.words(statement.value):
        return None
    return replace(
        statement, text=clause[0].upper() + clause[1:], ends=statement.ends or (instead[2] if instead else "")
    )


def _about_self(clause: str) -> Statement | None:
    name = r"((?-i:[^\W\d][\w'-]*(?: [A-Z][\w'-]+){0,2}))"
    for topic, pattern in (
        ("name", rf"(?:my name(?: is|'s)|(?:you can |please |just )?call me|i go by) {name}"),
        ("name", r"(?:i'm|i am) (?!\w+(?:an|ish|ese|ing|ed)\b)((?-i:[A-Z][a-z]+))"),
        (
            "role",
            rf"(?:{_AM}|{_I}work as )(?:an?|the) ((?:[\w/-]+ ){{0,3}}(?:{known.ROLES}))"
            r"(?: (?:at|on|in|for|with|of) .+)?",
        ),
        ("role", rf"(?:{_I}work as|i(?: got| was|'ve been) (?:just )?promoted to) (?:an? )?(.+)"),
        (
            "team",
            rf"(?:{_AM}(?:on|in|with|part of)|{_I}(?:work (?:on|in|with)|joined|lead|manage)|{_MOVED} to) "
            r"(?:the )?(.+?) (?:team|squad|department|group)(?: at .+)?",
        ),
        ("location", rf"(?:{_AM}(?:based|located) in|i live in|i work (?:remotely )?from) (\D+)"),
        ("team", r"i (?:now |currently |actually )*work in ([\w-]+(?: (?:& |and )?[\w-]+)?)"),
        ("employer", rf"{_I}work (?:at|for) (.+)"),
    ):
        if (match := _full(pattern, clause)) and not (topic == "team" and _kind(match[1])):
            return Statement(clause, topic, match[1])
    match = _full(rf"{_AM}(?:on|in|using|running|an?) (.+?)(?: user)?", clause)
    if match and (topic := _topic_of_value(match[1], clause)) and len(match[1].split()) <= 6:
        return Statement(clause, topic, _core(match[1]))
    return None


def _about_move(clause: str) -> Statement | None:
    match = _full(
        rf"(?:{_MOVED}(?: (?!from |to )(?:(?:my|our|the) )?(?P<thing>.+?))?"
        r"|(?:my|our) (?P<subject>.+?) (?:has )?(?:moved|changed))"
        r"(?: over| back)?(?: from (?P<old>.+?))? to (?P<new>.+)",
        clause,
    )
    if not match:
        return None
    thing = match["thing"] or match["subject"]
    topic = _topic(thing, match["new"]) if thing else _topic_of_value(match["new"], clause)
    if thing and not _is_lasting(thing) and thing.lower() not in _STAGES:
        return None
    if not (topic or match["old"] or _is_name(match["new"])):
        return (
            Statement(clause, "team", match["new"]) if _full(r"i.* (?:moved|transferred) to [a-z]+", clause) else None
        )
    return Statement(clause, topic, _core(match["new"]), ends=match["old"] or "")


def _about_thing(clause: str, trusted: bool) -> Statement | None:
    owner = "(?:my|our|the)" if trusted else "(?:my|our)"
    verb = r"(?:is|are|runs?|lives?|uses?|sits?)"
    link = r"(?P<link>(?:called|named|(?:hosted |written |deployed |located )?(?:in|on|at)) )?"
    match = _full(
        rf"(?:all )?{owner} (?P<thing>(?:[\w/'-]+ ){{1,4}}?){_ADVERB}{verb} {_ADVERB}{link}(?P<value>.+)", clause
    )
    if not match or (_full(r"team ", match["thing"]) and not re.search(r"(?i) is ", clause)):
        return None
    thing, value = match["thing"].strip(), match["value"]
    topic = _topic(thing, value)
    is_named = (match["link"] or "").lower().startswith(("called", "named"))
    is_label = len(value.split()) == 1 and (
        topic in ("role", "team") or not re.search(r"(?:ing|ed|ly|y|ble|ive|ful)$", value)
    )
    is_lasting = _is_lasting(thing) and (_is_name(value) or is_label or topic in ("role", "team"))
    is_about_another = "'" in thing or bool(
        re.search(r"(?i)colleague|coworker|boss|friend|teammate|intern|customer|client|user|^manager|lead$", thing)
    )
    if trusted or (
        not is_about_another and not re.match(r"\w+ing ", value) and (is_named or is_lasting or _kind(value))
    ):
        return Statement(clause, topic, _core(value))
    return None


def _about_habit(clause: str) -> Statement | None:
    match = _full(rf"(?P<who>{_I})(?:(?P<often>{_HABIT}) )?(?P<verb>back up|[a-z]+?)(?:(?<!s)s)? (?P<rest>.+)", clause)
    if not match:
        return None
    verb, rest, often = match["verb"].lower(), match["rest"], (match["often"] or "").lower()
    is_lasting = bool(_full(known.LASTING_VERBS, verb))
    if not is_lasting and (
        not often
        or often == "only"
        or _full(r"get|got|forget|see|hit|ha(?:ve|d)|end|seem|want|need|kn[eo]w|underst\w+|mi|\w+ed|\w+ght", verb)
    ):
        return None
    is_one_off = verb in ("run", "do", "build", "test", "keep", "follow") and match["who"].lower().startswith("i ")
    if (re.match(r"\w+ing\b", rest) and verb == "keep") or (
        is_one_off and not often and not _kind(rest) and not re.search(r"(?i)\b(?:every|all|my|with)\b", rest)
    ):
        return None
    if often == "never":
        return Statement(clause, "", _core(rest))
    purpose = _full(r"(.+?) (?:for|as) (?:my |our |an? |the )?(.+)", rest)
    manner = _full(r"(?P<what>(?:[\w-]+ ){0,3}?)(?P<how>on|to|in|at|with|from|every) (?P<value>.+)", rest)
    if topic := _topic_of_value(rest, clause):
        return Statement(clause, topic, _core(rest))
    if purpose:
        return Statement(clause, _topic(purpose[2], ""), _core(purpose[1]))
    if manner and verb not in ("use", "prefer"):
        is_time = re.search(r"(?i)day|morning|night|evening|noon|week|month|\d ?[ap]m", manner["value"])
        topic = " ".join([*words.terms(f"{verb} {manner['what']}"), "when" if is_time else manner["how"].lower()])
        return Statement(clause, topic, _core(manner["value"]))
    noun = words.terms(rest)[-1:] if verb == "prefer" and len(rest.split()) > 1 else []
    return Statement(clause, " ".join(["prefer", *noun]) if noun else "", _core(rest))


def _full(pattern: str, text: str) -> re.Match[str] | None:
    return _compiled(pattern).fullmatch(text)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def _kind(value: str) -> str:
    return next((kind for kind, pattern in known.KINDS.items() if pattern.search(value)), "")


def _core(value: str) -> str:
    """The part that an echo of the fact would repeat."""
    if kind := _kind(value):
        return next(known.KINDS[kind].finditer(value))[0]
    parts = re.sub(r"(?i)^(?:(?:on|to|in|from|with|the|an?|my|our) )+", "", value).split()
    return " ".join(parts[:-1] if len(parts) > 1 and parts[-1].lower() in known.LASTING_THINGS else parts).strip("`\"'")


def _is_name(value: str) -> bool:
    return len(value.split()) <= 6 and bool(re.search(r"[A-Z`]|[a-z][-_./]\w|[a-z]\d|\d\.\d", value))


def _is_lasting(thing: str) -> bool:
    last = thing.lower().split()[-1]
    return (
        last in known.LASTING_THINGS
        or last.removesuffix("s") in known.LASTING_THINGS
        or _topic(thing, "") in OTHER_WORDS_FOR
    )


def _topic(thing: str, value: str) -> str:
    """ "Our prod cluster is in eu-west-1" is about the production cluster's region, not its name."""
    names = [words.stem(_STAGES.get(word, word)) for word in words.content_words(thing)]
    topic = " ".join(name for name in names if name not in _FILLER)
    topic, kind = _SAME_TOPIC.get(topic, topic), _kind(value)
    if kind and not topic.endswith((kind, words.stem(kind))):
        topic = f"{topic} {kind}".strip()
    return _SAME_TOPIC.get(topic, topic)


def _topic_of_value(value: str, clause: str) -> str:
    """For "we deploy to eu-west-1" or "I use the atlas cluster", the value itself says what it is."""
    said = words.words(value)
    nouns = [word for word in said[-1:] if word in ("cluster", "region", "namespace", "registry", "branch")]
    kind = _kind(value) or "".join(nouns or [word for word in said[:1] if word in ("cluster", "region", "namespace")])
    places = [_STAGES[word] for word in clause.lower().split() if word in _STAGES and not nouns]
    places += re.findall(r"(?i)\b(?:at|on (?:my|our|the)) (home|servers?|desktop)\b", clause)
    return _topic(" ".join([*places, kind]), "") if kind else ""
