"""What a message states besides its question: the user's own version, other versions, and facts."""

import re
from dataclasses import dataclass

from docs_assistant.text import words
from docs_assistant.text.version_numbers import NUMBER, UNRELEASED
from docs_assistant.understanding import extraction

_PERSONAL_TOPICS = ("name", "role", "team", "employer", "location")
_NAME = "\ue000"  # stands for the product, so that the patterns are compiled once for all products
_SPELLED = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_CLAUSE_END = re.compile(
    r"((?<=[.!?])\s+|[,;:()\n]\s*|\s[-–—]+\s|—|\s(?=(?:but|and|so|while|whereas|though|although|because|given"
    r"|(?:since|as)(?= (?:i|we)\b)|now that|not(?= v?\d)|instead of|rather than)\s)"
    r"|\s(?=(?:how|what|which|where) (?:do|can|is|should|would|to|command)\b))",
    re.IGNORECASE,
)
_OPENER = (
    r"(?:(?:hi|hey|hello|ok|okay|oh|ah|well|so|and|but|also|btw|fyi|actually|sorry|yes|yeah|no|um|while|whereas|though"
    r"|although|because|since|as|given(?: that)?|now that|(?:please )?(?:note|remember)(?: that)?|for the record"
    r"|i think|i believe|turns out|looks like|(?:yesterday|today|last \w+|this \w+|these days|now))\W+)*"
)
_FIRST_PERSON = re.compile(
    _OPENER + r"(?:i|im|we|my|our|mine|ours|me|this (?:machine|laptop|box|repo|project))\b", re.I
)
_ELLIPTICAL = re.compile(
    _OPENER + r"(?:(?:it'?s|it is|it says|that'?s|still|now|just|currently|already|finally|stuck|back|on|at|to|the|old"
    r"|with|using|running|run|use|from|upgraded|bumped|updated|downgraded|moved|switched|migrated|installed|got|pinned|is"
    r"|as an?|set|make|it|installed|current|says|shows|prints|reports|version|v?\d[\dx.]*+)\b|\W)*+",
    re.IGNORECASE,
)
_NOT_NOW = re.compile(
    r"\b(?:if|when|once|unless|whether|plan\w*|think(?:ing)? (?:of|about)|consider\w*|want\w*|wish|hope|will|going to"
    r"|about to|might|may|would|could|should|need\w* to|heard|read|saw|seen|told|used to|was|were|not|never|no longer"
    r"|upgrading|migrating|moving|switching|evaluating|testing|trying|looking|curious|wonder\w*|know|like|miss)\b|n't|'ll|'d\b",
    re.IGNORECASE,
)
_LATER = re.compile(r"\b(?:next \w+|soon|tomorrow|later|eventually|before|previously|at my (?:old|last))\b", re.I)
_SOMEONE_ELSE = re.compile(
    r"\b(?:colleagues?|co-?workers?|team-?mates?|friends?|boss|manager|lead|customers?|clients?|users|vendor|intern"
    r"|contractors?|partners?|other|another|sister|old (?:team|job|company)|docs?|blog|tutorial|runbook|wiki"
    r"|they|them|their|he|she|him|his|her)\b",
    re.IGNORECASE,
)
_MAY_PRECEDE = re.compile(
    r"(?:^|\W|\b(?:on|off|to|from|in|for|at|with|of|use|uses|used|using|run|runs|running|is|it's|its|have|has|got|still|now"
    r"|installed|the|a|my|our|and|or|vs|versus|not|old|new|does|did|about|between|than|pinned|says|shows|prints|reports"
    r"|since|mean|meant|think|guess|left|it|yes|actually|current|that))$",
    re.IGNORECASE,
)
_VERSION_TALK = frozenset(
    words.terms(
        "use run running still now currently version upgrade downgrade update move switch migrate install off yet not "
        "btw fyi ci team prod production machine laptop cluster server user since last week month year today yesterday "
        "recently finally already actually unfortunately sadly stuck pinned says shows prints reports set old back "
        "mean guess believe bump left hasn right everywhere locally work sorry meant "
        "note remember think next plan way record series line latest"
    )
)
_THE_TOOL = frozenset(
    words.terms("current version install cli team ci laptop machine setup still now run use pinned stuck hasn left")
)
_VERBS_OF_USE = frozenset(words.terms("upgraded updated moved switched downgraded just"))
_MENTION = re.compile(
    rf"(?<![\w./-])(?P<product>{_NAME}(?:'s)?(?: cli)?(?:[ @-]|==)?)?"
    r"(?P<word>(?:major )?(?:version|ver\.?) (?:is )?|v)?"
    rf"(?P<number>{NUMBER}|(?<= )(?:{'|'.join(_SPELLED)})|{'|'.join(UNRELEASED)})"
    r"(?:-?(?:rc|beta|alpha)\.?\d*|\.something)?(?![\w/*-]|\.\d)"
    r"(?! ?(?:%|[kmgt]i?b\b|m?s\b|sec|min|hour|day|times|percent|cpu|core))",  # not a quantity
    re.IGNORECASE,
)
_ONLY_ON = re.compile(r"(?i)(?:.*\b(?:i'?m|am|we're|are|still) on|)")
_OF_ANOTHER = re.compile(rf"(?i) of (?!{_NAME}|it\b|the (?:tool|cli))")
_SUPPOSING = re.compile(r"(?i)\W*(?:if|suppose|say|imagine|assuming|let's say)\b")
_PREPOSITION = re.compile(r"(?i)\b(?:on|in|for|with|using)(?: my| our)? $")
_MOVING = re.compile(r"(?i)upgrad|migrat|switch|\bmov|chang|differ|\bnew\b")
_ABOUT_THEM = re.compile(r"(?i)\b(?:they|them|their|he|she|him|his|her|there)\b(?<!is there)")
_LEFTOVER = re.compile(r"(?i)^(?:[\s,.;:!]|(?:and|so|but)\b)+")


@dataclass(frozen=True)
class Claims:
    own: str | None
    """As typed."""
    asked_about: str | None
    """The one version, not known to be the user's, that the question is about."""
    rest: str
    """The message without its statements about versions."""


def read(message: str, product: str, known: list[str]) -> Claims:
    text = re.sub(rf"(?i)(?<![\w-]){re.escape(product)}(?![a-z])", _NAME, message.replace("’", "'"))
    pieces = _CLAUSE_END.split(text)
    own, asked, others, rest = None, [], [], ""
    is_supposed, has_question = False, any(map(words.is_question, pieces[::2]))
    for clause, separator in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        mentions = _mentions(clause, known)
        is_asking = words.is_question(clause) and not (len(clause.split()) < 3 and mentions)
        is_supposed |= bool(_SUPPOSING.match(clause))
        claimed = None if is_supposed else _claimed(clause, mentions, is_asking)
        own = _number(claimed) if claimed else own
        remainder = clause
        for mention in reversed(mentions):
            remainder = _PREPOSITION.sub("", remainder[: mention.start()]) + remainder[mention.end() :]
        substance = set(words.terms(remainder)) - _VERSION_TALK
        is_aside = bool(mentions and not claimed and words.content_words(clause[: mentions[0].start()]))
        is_statement = (
            bool(mentions)
            and not is_asking
            and (len(substance) <= (2 if is_aside else 0) or (is_aside and has_question))
        )
        numbers = [_number(each) for each in mentions if each is not claimed]
        if is_statement and not is_supposed and (claimed or len(remainder.split()) > 1 or remainder.strip() == "not"):
            others += numbers
        elif not claimed and (len(mentions) > 1 or _MOVING.search(clause)):
            rest += clause + (separator or " ")
        else:
            asked += numbers
            rest += "" if is_statement else remainder + (separator or " ")
        is_supposed &= not clause.endswith((".", "?", "!"))
    if not asked and _ABOUT_THEM.search(rest):
        asked = others
    rest = _LEFTOVER.sub("", rest) if own or others else rest
    rest = re.sub(" +(?=[ ?])", "", rest).replace(_NAME, product).strip(" ,;:")
    return Claims(own, asked[0] if len(set(asked)) == 1 else None, rest)


def as_number(reply: str, known: tuple[str, ...]) -> str:
    """A one-word reply to "which version?", such as "the latest", as that version. Any other is left as it is."""
    said = "".join(word for word in words.words(reply) if word != "the")
    meant = {"one": "1", "two": "2", "three": "3", "old": known[0], "oldest": known[0]}
    meant |= dict.fromkeys(("latest", "newest", "new"), known[-1])
    return meant.get(said.removesuffix("one") or said, reply)


def without_facts(text: str) -> tuple[str, str]:
    """The question alone; and what the user says of their setup, which only colours the search."""
    setting = []
    for statement in extraction.extract(text):
        clause = statement.text or next((each for each in words.sentences(text) if statement.ends in each), "")
        text = re.sub(rf"(?i)(?:\b(?:and|but) )?{re.escape(clause)}[.,;!]*\s*", "", text.replace("’", "'"), count=1)
        setting += [re.sub(r"\bv?\d[\d.]*", "", statement.value)] if statement.topic not in _PERSONAL_TOPICS else []
    return text.strip(), " ".join(setting)


def _mentions(clause: str, known: list[str]) -> list[re.Match[str]]:
    found = []
    for match in _MENTION.finditer(clause):
        before, after, number = clause[: match.start()].rstrip(), clause[match.end() :], match["number"].lower()
        is_last = set(words.words(after)) <= {"now", "here", "still", "please", "series", "line"}
        is_alone = is_last and bool(known) and _ONLY_ON.fullmatch(before)
        looks_like_one = match["product"] or match["word"] or "." in number or is_alone
        is_ours = (match["product"] or _MAY_PRECEDE.search(before)) and not _OF_ANOTHER.match(after)
        is_value = re.search(r"[<>=~^]$|--[\w-]+$(?<!--version)", before)
        if looks_like_one and is_ours and not is_value and (number not in UNRELEASED or number in known):
            found.append(match)
    return found


def _claimed(clause: str, mentions: list[re.Match[str]], is_asking: bool) -> re.Match[str] | None:
    for mention in reversed(mentions) if not (_SOMEONE_ELSE.search(clause) or _LATER.search(clause)) else ():
        before = clause[: mention.start()]
        if re.search(r"(?i)\b(?:from|off(?: of)?) $", before):
            continue
        if re.search(r"(?i)\b(?:my|our) $", before):
            return mention
        # "Our cluster is on 1.29" is about the cluster. The product's name, or a series like 1.x, settles it.
        thing = re.match(r"(?i)\W*(?:my|our) (.*)", before) or re.search(
            r"(?i) (?:on|in|for) (?:the|our|my) (\w+)", clause
        )
        is_ours = mention["product"] or mention["number"].lower().endswith("x") or _NAME in clause
        is_other_thing = thing and not is_ours and set(words.terms(thing[1])) - _THE_TOOL - _VERBS_OF_USE
        is_own = _FIRST_PERSON.match(clause.lstrip()) or (len(before) < 80 and _ELLIPTICAL.fullmatch(before.lstrip()))
        is_subject = not words.words(before) and len(words.content_words(clause[mention.end() :])) > 1
        if is_own and not (
            is_asking or is_other_thing or is_subject or _NOT_NOW.search(before.replace("n't left", ""))
        ):
            return mention
    return None


def _number(mention: re.Match[str]) -> str:
    return _SPELLED.get(mention["number"].lower(), mention["number"])
