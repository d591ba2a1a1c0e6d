"""What a request to forget is about, and whether that is clear enough to act on without asking."""

import asyncio
import re
from dataclasses import dataclass, replace
from typing import TypeGuard

from docs_assistant.agents.turn import Turn
from docs_assistant.memory import sessions
from docs_assistant.memory.episodes import Episode
from docs_assistant.memory.facts import Fact
from docs_assistant.memory.store import Memory
from docs_assistant.memory.tombstones import Phrases
from docs_assistant.records.answer import Forgettable
from docs_assistant.records.names import BLANK
from docs_assistant.records.reasons import Reason, Status
from docs_assistant.records.statement import LIKELY, POSSIBLE, Statement
from docs_assistant.text import words
from docs_assistant.text.product_names import name_pattern
from docs_assistant.text.strings import one_line
from docs_assistant.text.vocabulary import TALKING_TERMS
from docs_assistant.understanding import syntax
from docs_assistant.understanding.interpretation import Intent

_MOST_LISTED = 3
_MESSAGES_READ = 8
_SESSIONS_READ = 10
_SAID_CHARS = 1000


Scored = list[tuple[float, Forgettable]]
"""Each item with the chance that it is meant."""


@dataclass(frozen=True)
class Choice:
    items: tuple[Forgettable, ...] = ()
    is_clear: bool = False


@dataclass(frozen=True)
class Chooser:
    turn: Turn
    memory: Memory
    app: str
    user: str

    async def choose(self, text: str, topic: str = "") -> Choice:
        request = await asyncio.to_thread(self.memory.reader.read_fact, text)
        product = self.turn.product_in(text)
        match topic or request.topic:
            case "all" if product:
                return await self._all_about(product)
            case "all":
                return Choice((Forgettable(kind="everything"),))
            case "version":
                return Choice((Forgettable(kind="version"),), is_clear=True) if self.turn.version else Choice()
            case "last" if syntax.places_in(text):  # "the first thing that I said" is not the last
                current = [each for each in await self._known() if not each.ended_at]
                return Choice(tuple(map(_fact, current[:_MOST_LISTED])))
            case "last" if not request.value and not await self._has_words_of_a_fact(request):
                return await self._what_came_before(request)
            case "talk" if not await self._is_in_a_fact(request.value):
                return await self._or_piped(_best(await self._messages(request), request), request)
            case _ if product and self.memory.reader.is_everyday(re.sub(name_pattern(product), "", text)):
                return await self._all_about(product)
        choice = _best([*await self._facts(request), *await self._messages(request)], request)
        return await self._or_piped(_with_history(choice, await self._known(), request), request)

    async def _all_about(self, product: str) -> Choice:
        """Never clear, so that the user sees the list first."""
        request = await asyncio.to_thread(self.memory.reader.read_fact, product)
        naming = [each for each in await self._known() if words.has_name(each.text.lower(), product.lower())]
        said = _best(await self._messages(replace(request, value=product)), request).items
        version = [Forgettable(kind="version")] if self.turn.version else []
        return Choice((*version, *map(_fact, naming), *said)[:_MOST_LISTED])

    async def _or_piped(self, choice: Choice, request: Statement) -> Choice:
        """A word that the user never typed may stand in something that they piped in."""
        typed = (each.strip(".,;:!?\"'`") for each in request.text.split())
        others = [each for each in typed if each not in request.value][:_MESSAGES_READ]
        telling = [each for each in (request.value, *others) if not self.memory.reader.is_everyday(each)]
        if not telling or any(_holds([each.said for each in choice.items], word) for word in telling):
            return choice
        piped = await self.memory.read(sessions.in_piped_text, self.user, self.app, telling)
        items = tuple(Forgettable(kind="message", said=each, value=each) for each in piped[:_MOST_LISTED])
        if choice.is_clear and request.value not in piped:
            return choice
        return Choice(items, is_clear=piped == [request.value]) if piped else choice

    async def _facts(self, request: Statement) -> Scored:
        if request.value:  # the fact that holds it may be history by now
            holding = [each for each in await self._known() if _holds(each.wordings, request.value)]
            holding = [each for each in holding if not each.ended_at] or holding
            if holding:
                return [(await self._meant(each.text, request), _fact(each)) for each in holding[-_MESSAGES_READ:]]
        matches = await self.memory.matching_facts(self.app, self.user, request.text)
        return [(each.relevance, _fact(each.fact)) for each in matches]

    async def _messages(self, request: Statement) -> Scored:
        """From the stored sessions too, since memory does not take what is private."""
        found = [each.item for each in await self.memory.search(self.app, self.user, request.value or request.text)]
        said = {each.invocation_id: (each.text, each.at) for each in found if _is_users(each)}
        said |= await self.memory.read(sessions.past_turns, self.user, self.app, _SESSIONS_READ)
        said.pop(self.turn.invocation_id, None)
        wanted, facts = set(words.terms(request.text)), [text for each in await self._known() for text in each.wordings]
        nearest = sorted(said, key=lambda turn: (len(wanted & set(words.terms(said[turn][0]))), said[turn][1]))
        scored = []
        for turn in nearest[-_MESSAGES_READ:]:
            text, _ = said[turn]
            for part, asks, _ in await asyncio.to_thread(self.turn.resources.interpreter.things_said, text):
                is_named = not request.value or _holds([part.text], request.value)
                is_in_question = asks and request.topic != "talk" and self.memory.reader.is_everyday(request.value)
                is_a_fact = any(
                    part.text.lower() in each.lower() or each.lower() in part.text.lower() for each in facts
                )
                if is_named and not (is_in_question or is_a_fact or part.only_ends) and BLANK not in part.text:
                    item = Forgettable(kind="message", id=turn, said=part.text[:_SAID_CHARS])
                    scored.append((await self._meant(part.text, request), item.but(value=request.value or part.value)))
        return scored

    async def _what_came_before(self, request: Statement) -> Choice:
        """For "forget that". After a question it may only mean "never mind"."""
        turn = self.turn
        before = turn.message.partition(request.text)[0]
        if said := [each.text for each in turn.interpretation.every(Intent.STATEMENT) if each.text in before]:
            return Choice((Forgettable(kind="message", id=turn.invocation_id, said=said[-1]),), is_clear=True)
        current = [each for each in await self._known() if not each.ended_at]
        last = next((each for each in turn.history[-1:] if BLANK not in each.message), None)
        if not last:
            return Choice(tuple(map(_fact, current[-1:])) if not turn.history else ())
        recalled = last.answer.recalled if last.answer else ()
        facts = [each for each in current if each.event_id == last.message_id or each.id in recalled]
        message = Forgettable(kind="message", id=last.invocation_id, said=one_line(last.message, _SAID_CHARS))
        was_question = not last.answer or last.answer.status is not Status.NOTED
        version = [Forgettable(kind="version")] if turn.version and last.changed_state & set(turn.version_keys) else []
        items = (*version, *map(_fact, facts))[:_MOST_LISTED] or (message,)
        is_recalled_fact = bool(facts and last.answer and last.answer.reason is Reason.FACT_RECALLED)
        return Choice(items, is_clear=len(items) == 1 and (is_recalled_fact or not was_question))

    async def _is_in_a_fact(self, value: str) -> bool:
        is_telling = value and not self.memory.reader.is_everyday(value)
        return bool(is_telling) and any(_holds(each.wordings, value) for each in await self._known())

    async def _has_words_of_a_fact(self, request: Statement) -> bool:
        asked = set(words.terms(request.text)) - TALKING_TERMS
        return any(asked.intersection(words.terms(each.text)) for each in await self._known())

    async def _known(self) -> list[Fact]:
        return [fact for _, fact in await self.memory.facts_of(self.user, [self.app], history=True)]

    async def _meant(self, text: str, request: Statement) -> float:
        return (await asyncio.to_thread(self.memory.reader.compare, text, request.text)).meant


def _best(scored: Scored, request: Statement) -> Choice:
    """Of the items that may be meant, those that have most of the request's words go first. One is clear if it alone
    has so many, and is either likely or holds the value that the request names."""
    asked = set(words.terms(request.text)) - TALKING_TERMS

    def is_named(item: Forgettable) -> bool:
        return bool(request.value) and _holds([item.said], request.value)

    def shared(item: Forgettable) -> int:
        return len(asked & set(words.terms(item.said)))

    listed = [each for each in scored if each[0] >= POSSIBLE or is_named(each[1]) or shared(each[1])]
    listed.sort(key=lambda each: (-shared(each[1]), -each[0]))
    if not listed:
        return Choice()
    (chance, best), others = listed[0], listed[1:]
    has_rival = any(shared(item) == shared(best) and (shared(best) > 0 or other >= LIKELY) for other, item in others)
    has_rival |= any(other >= LIKELY > chance for other, _ in others)
    is_likely = chance >= POSSIBLE and is_named(best) if request.value else chance >= LIKELY
    if is_likely and not has_rival:
        return Choice((best,), is_clear=True)
    return Choice(tuple(item for _, item in listed[:_MOST_LISTED]))


def _with_history(choice: Choice, known: list[Fact], request: Statement) -> Choice:
    """What a fact replaced goes with it, unless the request's words single the fact out: it may still have been true.
    If they single out what was replaced, it is unclear which is meant."""
    asked, is_clear, items = set(words.terms(request.text)) - TALKING_TERMS, choice.is_clear, []
    for item in choice.items:
        topic = next((each.topic for each in known if each.id == item.id and not each.ended_at), "")
        shared = {each.id: len(asked & set(words.terms(each.text))) for each in known if topic and each.topic == topic}
        own = shared.pop(item.id, 0)
        is_clear &= own >= max(shared.values(), default=0)
        items.append(item.but(history=tuple(name for name, count in shared.items() if count >= own)))
    return Choice(tuple(items), is_clear)


def _fact(fact: Fact) -> Forgettable:
    return Forgettable(kind="fact", id=fact.id, said=fact.text[:_SAID_CHARS], value=fact.value)


def _holds(texts: list[str], value: str) -> bool:
    return any(map(Phrases([value]).occur_in, texts))


def _is_users(item: Episode | Fact) -> TypeGuard[Episode]:
    return isinstance(item, Episode) and item.role == "user" and bool(item.invocation_id)
