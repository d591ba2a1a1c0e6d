"""What the grammar of a message says about where its answer lies. Weak cues leave the decision to the evidence."""

import re

from docs_assistant.text import words
from docs_assistant.text.vocabulary import TALKING_TERMS
from docs_assistant.understanding.vocabulary import FORGETTING_TERMS, TROUBLE

_TELL = r"say|tell|give|suggest|recommend|mention|show|advise|answer|explain|ask|discuss|talk|cover|chat|go over|decide"
_TOLD = (
    r"said|told|gave|suggested|recommended|mentioned|showed|advised|answered|explained|asked|discussed|talked|covered"
    r"|chatted|spoke|went over|decided|settled|agreed"
)
_REFERS_BACK = re.compile(
    rf"\b(?:did(?:n't)? you\b|did(?:n't)? (?:i|we) (?:\w+ )?(?:{_TELL}|settle|agree)"
    rf"|(?:you|we|i)(?:'ve|'d| have| had)?(?: just| already| once| previously| last)? (?:{_TOLD}|been discussing)"
    r"|you(?: just)? (?:\w{3,}ed|had me|sent|wrote|came up)\b(?<!need)"
    r"|(?:were|was) (?:we|i|you) (?:\w+ )?(?:\w+ing|told|given)|(?:we|i|you) (?:were|was) (?:talk|discuss|ask|say)ing"
    r"|your (?:\w+ )?(?:answer|advice|reply|suggestion|recommendation|instructions)"
    r"|(?:my|our|the) (?:last|previous|earlier|first|prior) (?:question|conversation|chat|discussion|answer)"
    r"|our (?:conversation|chat|discussion|(?:last|previous|earlier) session)|(?:do|can) you (?:remember|recall)"
    r"|where (?:were we|did we leave)|recap)",
    re.IGNORECASE,
)
_MAY_REFER_BACK = re.compile(
    r"\b(?:(?:earlier|before|again|previously|ago|back then)(?=\W*$|[,.?!])|from (?:earlier|before)|last time|remind me"
    r"|yesterday|the other day|last (?:week|month|night)|this morning|repeat|recall|^(?:earlier|previously)"
    r"|(?:what|which|who|where|when)\b.{0,40}\b(?:was|were|did (?:i|we))\b)",
    re.IGNORECASE,
)
_HOW_TO = re.compile(
    r"(?i)\b(?:how (?:do|can|to|should|would)|what (?:happens|if)|can (?:i|we)|should (?:i|we)|is there)\b"
)
_ABOUT_SELF = re.compile(
    r"(?i)\b(?:(?:what|whats|which|who|where|when|remind me|tell me|know|remember)\b.*"
    r"\b(?:my|our|am i|are we|do (?:i|we)|i am|i'm|about me)|^(?:am i|do i (?:use|prefer|work)))\b"
)
_FOLLOWS = re.compile(
    r"(?i)\W*(?:and|but|also|then|only|just|what about|how about|same|what if|even|ok,? (?:and|but))\b"
)
_POINTS_BACK = re.compile(r"(?i)\b(?:it|that|this|them|those|these|there|instead|one)\b(?<!is there)")
_PLEASANTRY = re.compile(
    r"(?i)(?:\W*\b(?:hi|hello|hey|thanks?|thank you|thx|cheers|ok|okay|great|cool|nice|perfect|got it|bye|good morning"
    r"|i think|i guess|i believe|probably|please|same question"
    r"|a lot|there|yes|yeah|no|btw|fyi|that worked|that helped|sorry|actually|now|by the way|for the record)\b)*\W*"
)
_LEAD = r"\W*(?:(?:please|hey|ok|also|and|now|actually|just|oh|can you|could you|i want you to)\W+)*"
_REMEMBER = re.compile(
    rf"(?is){_LEAD}(?:remember|note|keep in mind|don'?t forget)"
    r"(?: that|:|,| this:|(?= (?:i|i'm|my|we|our|the)\b))\s*(.+)"
)
_FORGET = re.compile(
    rf"(?is){_LEAD}(?:forget|stop remembering)"
    r"(?: (?:that|about|the fact that)\b|(?= (?:my|our|i|what|everything|where|who|which|it|the .+ thing)\b))\s*(.*)"
)
_REFERRING_TERMS = TALKING_TERMS | set(words.terms("yesterday today week month morning day"))
_VERSION_TERMS = frozenset(
    words.terms(
        "version use using run running current currently installed now right saved stored noted down record file"
    )
    + words.terms("know think set major one anyway exactly moment cli tool team line series")
)


def keywords(question: str) -> frozenset[str]:
    return frozenset(words.terms(question)) - _REFERRING_TERMS


def refers_back(text: str) -> bool:
    return bool(_REFERS_BACK.search(text))


def may_refer_back(text: str) -> bool:
    is_statement = not words.has_question(text) and re.match(r"(?i)\W*(?:i|we|my|our)\b", text)
    return not is_statement and bool(_MAY_REFER_BACK.search(text)) and not _HOW_TO.search(text)


def is_how_to(text: str) -> bool:
    return bool(_HOW_TO.search(text))


def asks_about_self(text: str) -> bool:
    return bool(_ABOUT_SELF.search(text)) and not _HOW_TO.search(text)


def asks_for_profile(text: str) -> bool:
    return bool(re.search(r"(?i)\b(?:about me|who am i)\b", text))


def asks_the_assistant(text: str) -> bool:
    """ "What did you suggest?", but not "do you remember what I told you?"."""
    addresses_it = re.search(r"(?i)\byou(?:r| (?!know|remember|recall))", text)
    return bool(addresses_it and not re.search(r"(?i)\bi (?:t[eo]l|sa)", text))


def reads_as_statement(text: str) -> bool:
    is_own = re.match(r"(?i)\W*(?:(?:i|i'm|we|we're|my|our)\b|the .+ (?:is|are) )", text)
    wants = re.search(r"(?i)\b(?:need|want|how|trying|help|looking)\b|\?", text)
    return bool(is_own and not wants and not TROUBLE.search(text))


def knows_no_version(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)\W*(?:i'?m )?(?:not sure|no idea|dunno|(?:i )?don'?t know|not \S+)\W*", text))


def asks_own_version(text: str, product: str) -> bool:
    """A question about "me" and the product's version that has nothing else in it to look up."""
    terms, name = set(words.terms(re.sub(r"\bv?\d[\dx.]*", "version", text))), set(words.terms(product))
    is_personal = re.search(r"(?i)\b(?:i|i'm|my|me|we|our|mine|saved|stored)\b", text) and not _HOW_TO.search(text)
    return bool(is_personal and terms & {"version", *name} and terms <= _VERSION_TERMS | _REFERRING_TERMS | name)


def follows_up(text: str) -> bool:
    """A short question that leans on the one before it."""
    count = len(set(words.content_words(text)) - words.ASKING_FOR_MORE)
    if re.search(r"\b[A-Z]{1,5}\d{3,}\b", text):  # another error code is another subject
        return False
    return count == 0 or (count <= 5 and bool(_FOLLOWS.match(text))) or (count <= 3 and bool(_POINTS_BACK.search(text)))


def is_pleasantry(text: str) -> bool:
    return len(text) < 80 and bool(_PLEASANTRY.fullmatch(text))


def speaks_of_remembering(text: str) -> bool:
    return bool(re.search(r"(?i)remember|note|keep in mind|don.t forget", text))


def speaks_of_forgetting(text: str) -> bool:
    return bool(FORGETTING_TERMS & set(words.terms(text[:4000])))


def to_remember(text: str) -> str | None:
    match = _REMEMBER.fullmatch(text)
    return match[1].strip() if match and not text.rstrip().endswith("?") else None


def to_forget(text: str) -> str | None:
    """Empty for a bare "forget that". "Forget old snapshots" is a question for the docs."""
    match = (
        None if re.search(r"(?i)[,.;:] +(?:how|what|which|why|where|is|can|do)\b", text) else _FORGET.fullmatch(text)
    )
    return re.sub(r"(?i)^it\b|\W*(?:please)?\W*$", "", match[1]) if match else None
