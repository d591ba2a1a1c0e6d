"""A chat model's reply as an `Answer`. Its reason comes from the model's label, what it cites, and what the message
meant; never from how the reply is worded."""

from docs_assistant import wording
from docs_assistant.agents.docs import citing, verifying
from docs_assistant.agents.docs.labels import Label
from docs_assistant.agents.docs.lookups import Search
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.library.collection import Collection
from docs_assistant.library.splitting import browsing
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.memory.facts import Fact
from docs_assistant.records.answer import Answer, Excerpt
from docs_assistant.records.reasons import Kind, Reason
from docs_assistant.records.statement import LIKELY, POSSIBLE, SURE
from docs_assistant.text import words
from docs_assistant.understanding.interpretation import GOING_ON, PERSONAL, Intent

_CLOSEST = 3
_CHECKED_CHARS = 8000


def judge(turn: DocsTurn, label: Label | None, reply: str) -> Answer:
    """This blocks."""
    given = [passage for lookup in reversed(turn.lookups) for passage in lookup.passages]
    given += filter(None, turn.verified.standing.passages if turn.verified.standing else ())
    given = list(dict.fromkeys([*given, *_cited_before(turn, reply)]))
    cited = _cited(reply, given)
    nearest = [each for each in citing.by_overlap(reply, given)[:1] if citing.rests_on(reply, each)]
    reason = _reason(turn, _checked(turn, label, reply, cited, nearest), label, cited, nearest)
    at_hand = " ".join([turn.message, *(each.text for each in cited or nearest)])
    used = [
        each.fact.id
        for each in turn.facts or ()
        if (reason.kind is Kind.RECALL and each.is_relevant) or _is_echoed(each.fact, reply, at_hand)
    ]
    answer = Answer(reason=reason, text=reply, unverified=_unverified(turn, reply, given), recalled=tuple(used))
    if cited:
        return answer.but(excerpts=tuple(Excerpt(citation=turn.docs.cite(each)) for each in cited))
    closest = {Reason.UNCITED: nearest or given[:1], Reason.UNGROUNDED: given[:_CLOSEST], Reason.STILL_READING: nearest}
    return answer.but(related=tuple(map(turn.docs.cite, closest.get(reason, ()))))


def _cited(reply: str, given: list[Passage]) -> list[Passage]:
    """Two sets may each have the page that is named. Then those count that the reply draws on."""
    of_sets = [[each for each in given if each.docs == docs] for docs in dict.fromkeys(each.docs for each in given)]
    named = [each for passages in of_sets for each in citing.cited(reply, passages)]
    shared = {one.page for one in named for other in named if one.page == other.page and one.docs != other.docs}
    return [each for each in named if each.page not in shared or citing.rests_on(reply, each)] or named[:1]


def _checked(turn: DocsTurn, label: Label | None, reply: str, cited: list[Passage], nearest: list[Passage]) -> Label:
    """The model's own label, unless the message plainly rules it out; and without one, the likeliest."""
    meant = turn.interpretation
    goes_on = bool(turn.piped) or turn.wants_next_best or any(map(meant.has, GOING_ON))
    has_stated = turn.has_noted or any(map(meant.has, (Intent.STATEMENT, Intent.SMALL_TALK, Intent.VERSION_CLAIM)))
    asks = goes_on or meant.asks >= (POSSIBLE if label else LIKELY) or (meant.question is None and bool(turn.question))
    is_personal = meant.confidence(*PERSONAL)
    if label in (Label.MISSING, Label.PARTLY) and not cited:  # these make a gap in the docs
        if has_stated and not asks:
            return Label.CHAT
        return Label.UNKNOWN if is_personal >= SURE else label
    if label is Label.VERSION and not turn.library.versions:
        return Label.UNCLEAR
    if label or cited:
        return label or (Label.MEMORY if meant.confidence(Intent.ABOUT_PAST, Intent.DIGEST) >= SURE else Label.DOCS)
    if _lacks_version(turn) and "?" in reply:
        return Label.VERSION
    if has_stated and not asks:
        return Label.CHAT
    if _draws_on_memory(turn, reply) and (is_personal >= POSSIBLE or turn.recalled_exchanges):
        return Label.MEMORY
    return Label.UNKNOWN if is_personal >= (SURE if nearest else LIKELY) else Label.DOCS


def _reason(turn: DocsTurn, label: Label, own: Label | None, cited: list[Passage], nearest: list[Passage]) -> Reason:
    """`own` is the label that the model gave."""
    meant = turn.interpretation
    wants_own_version = meant.has(Intent.ABOUT_OWN_VERSION) and bool(turn.library.versions) and not turn.version
    match label:
        case Label.VERSION | Label.UNKNOWN if wants_own_version:
            return Reason.NO_VERSION_SAVED
        case Label.VERSION:
            return Reason.VERSION_MATTERS if meant.question is not None else Reason.VERSION_AWAITED
        case Label.UNKNOWN:
            return Reason.NOT_REMEMBERED
        case Label.MEMORY if meant.question is not None or not meant.has(Intent.STATEMENT):
            return Reason.FROM_MEMORY
        case Label.CHAT | Label.MEMORY if not cited:
            return Reason.STATEMENT if turn.has_noted or meant.has(Intent.STATEMENT) else Reason.SMALL_TALK
        case Label.UNRELATED:
            return Reason.OFF_TOPIC
        case Label.UNCLEAR:
            return Reason.UNCLEAR
        case _ if turn.library.is_partly_read:
            return Reason.STILL_READING
        case Label.MISSING:
            return Reason.DECLINED
        case Label.PARTLY:
            return Reason.PARTLY_DECLINED
    if cited:
        return Reason.CITED
    is_backed = bool(nearest) and (own is Label.DOCS or not turn.is_gap)
    is_about_the_docs = own is Label.DOCS and meant.has(Intent.ABOUT_NEWEST_VERSION)
    return Reason.UNCITED if is_backed or is_about_the_docs else Reason.UNGROUNDED


def _lacks_version(turn: DocsTurn) -> bool:
    """Whether the reply cannot do without the user's version, which is not known."""
    meant = turn.interpretation
    matters = any(isinstance(each, Search) and each.answer.reason is Reason.VERSION_MATTERS for each in turn.lookups)
    is_the_subject = meant.has(Intent.ABOUT_OWN_VERSION) or meant.has(Intent.VERSION_UNKNOWN)
    return bool(turn.library.versions) and not turn.version and (is_the_subject or (matters and turn.asks_the_docs))


def _draws_on_memory(turn: DocsTurn, reply: str) -> bool:
    """Whether the reply has something that the model was told of the user or the past."""
    facts = turn.facts or []
    if any(each.is_relevant or (each.fact.value and words.has_name(reply, each.fact.value)) for each in facts):
        return True
    past = [f"{each.message} {each.reply}" for each in (*turn.history, *(turn.recalled_exchanges or ()))]
    told = " ".join([turn.version or "", *(each.fact.text for each in facts), *past, *turn.recent_questions])
    return bool(set(words.terms(reply)) & set(words.terms(told)) - set(words.terms(turn.message)))


def _is_echoed(fact: Fact, reply: str, at_hand: str) -> bool:
    """Whether the reply has the fact's value, and can have it from nowhere else."""
    return bool(fact.value) and words.has_name(reply, fact.value) and fact.value.lower() not in at_hand.lower()


def _cited_before(turn: DocsTurn, reply: str) -> list[Passage]:
    """A reply may cite again what an earlier one did, which the model has seen only there."""
    earlier = [each for exchange in turn.history if exchange.answer for each in exchange.answer.citations]
    earlier += [
        each for recalled in turn.recalled_exchanges or () if recalled.basis for each in recalled.basis.passages
    ]
    named = (each for each in dict.fromkeys(earlier) if f"{each.page}:{each.line}" in reply)
    pages = ((each, (turn.docs.get(each.docs) or turn.library).passages_of(each.page)) for each in named)
    return [found for each, passages in pages if (found := browsing.cited(passages, each))]


def _unverified(turn: DocsTurn, reply: str, passages: list[Passage]) -> tuple[str, ...]:
    given = [f"{each.heading} {each.text}" for each in passages]
    given += [turn.verified.standing.verified.text] if turn.verified.standing else []
    for each in turn.recalled_exchanges or ():
        given += [each.message, each.reply, wording.docs_now(each.outdated) if each.outdated else ""]
    said = [*(each.message for each in turn.history), *(each.fact.text for each in turn.facts or ())]
    asked = " ".join(each[-_CHECKED_CHARS:] for each in (*said, turn.message, turn.piped))
    known, used = " ".join(given), Collection(list(dict.fromkeys([turn.library, *map(turn.docs.of, passages)])))
    invented = verifying.unverified(reply, known, asked, turn.library.name, used.contains)
    return (*invented, *citing.invented_places(reply, passages, f"{known} {asked}"))
