"""What changed between two versions, for the command, the agent's tool and MCP. Loads no ADK."""

import asyncio
import re
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from docs_assistant import wording
from docs_assistant.agents.docs.offering import described
from docs_assistant.errors import InputError
from docs_assistant.library.changes.records import Change, Changes
from docs_assistant.library.collection import Asker, Collection
from docs_assistant.library.library import Library
from docs_assistant.library.splitting.passages import CUT, Passage
from docs_assistant.memory.store import Memory
from docs_assistant.records import names
from docs_assistant.records.answer import Answer, Excerpt
from docs_assistant.records.reasons import Reason
from docs_assistant.records.statement import LIKELY
from docs_assistant.text import version_numbers
from docs_assistant.text.product_names import name_pattern
from docs_assistant.text.strings import listed
from docs_assistant.understanding import upgrades
from docs_assistant.understanding.upgrades import Upgrade

_EPISODES_HEEDED = 200
_OFFERED_GUIDES, _OFFERED_CHANGES = 2, 25
_GUIDE_WORDS, _DETAIL_WORDS = 24, 16


@dataclass(frozen=True)
class Comparison:
    """A lookup, as a search is."""

    library: Library
    found: Changes
    topic: str = ""

    @property
    def passages(self) -> list[Passage]:
        cited = (each.passage for each in self.found.items[:_OFFERED_CHANGES])
        return list(dict.fromkeys([*self.found.guides[:_OFFERED_GUIDES], *cited]))

    @property
    def closest_page(self) -> str | None:
        return next((each.page for each in self.passages), None)

    def as_result(self) -> dict[str, Any]:
        found = self.found
        return {
            "old": found.old,
            "new": found.new,
            "passages": [described(each, self.library) for each in found.guides[:_OFFERED_GUIDES]],
            "changes": [self.described(each) for each in found.items[:_OFFERED_CHANGES]],
            "changes_left_out": max(len(found.items) - _OFFERED_CHANGES, 0),
        }

    def described(self, change: Change) -> dict[str, Any]:
        about = {"change": change.kind, "kind": change.what, "name": change.name, "text": change.detail}
        source = self.library.cite(change.passage, change.line).as_source()
        return about | source | ({"asked_about": True} if change.is_asked_about else {})

    def as_answer(self) -> Answer:
        """The guide and then the changes: as many as a reply holds, and as many as the screen does."""
        found, cite = self.found, self.library.cite
        entries = [
            Excerpt(citation=cite(each), label=wording.guide_label(each.heading), text=_opening(each))
            for each in found.guides[:1]
        ] + [
            Excerpt(
                citation=cite(each.passage, each.line),
                label=wording.change_label(each.kind, each.what, each.name),
                text=_beginning(each.detail, _DETAIL_WORDS),
            )
            for each in found.items[:_OFFERED_CHANGES]
        ]
        answer = Answer(
            reason=Reason.CHANGES if entries else Reason.NO_CHANGES,
            product=self.library.name,
            compared=(found.old, found.new),
            change_count=len(found.guides[:1]) + len(found.items),
        )

        def fitting(field: str, most: int) -> tuple[Excerpt, ...]:
            runs = (tuple(entries[:count]) for count in range(len(entries), 1, -1))
            sizes = ((run, len(wording.screen(answer.but(**{field: run})).split())) for run in runs)
            return next((run for run, size in sizes if size <= most), tuple(entries[:1]))

        excerpts = fitting("excerpts", wording.MAX_REPLY_WORDS)
        return answer.but(excerpts=excerpts, listed=fitting("listed", wording.MAX_SCREEN_WORDS))


def asked_for(question: str, docs: Collection) -> Upgrade | None:
    """The changes that a question asks for, if that is what it does."""
    if not any(each.versions for each in docs):
        return None
    for each in (named := docs.named_in(question)):
        question = re.sub(name_pattern(each.name), "", question)
    if upgrades.chance(question, upgrades.load()) < LIKELY:
        return None
    upgrade = upgrades.read(question, upgrades.load())
    # A word that the docs never use is no topic of theirs, but another way of asking.
    known = (word for word in upgrade.topic.split() if any(each.mentions(word) for each in named or docs))
    return replace(upgrade, topic=" ".join(known))


def product_for(docs: Collection, asker: Asker, *typed: str | None) -> tuple[Library, str]:
    """The set to compare, for someone outside a conversation; and their message, as a topic, without its name."""
    named = docs.named_in(asker.message)
    able = [each for each in named or docs if each.versions and all(map(each.versions.resolve, filter(None, typed)))]
    able = [each for each in able if asker.version_of(each) and not all(typed)] or able
    able = [each for each in able if each.versions.known] or able
    if len(able) > 1:
        raise InputError(f"Which product? Name {listed([each.name for each in able], 'or')}, as with --docs.")
    library = (able or named or [each for each in docs if each.versions] or docs.usable)[0]  # `step` says what is wrong
    return library, " ".join(re.sub(name_pattern(library.name), "", asker.message).split())


def step(library: Library, old: str | None, new: str | None, own: str | None) -> tuple[str, str]:
    """The two versions, the older first. They may be as someone typed them. The defaults are the user's `own` and the
    newest; or, for someone who has that already, the one before it."""
    versions = library.versions
    if not versions:
        raise InputError(f"The {library.name} docs do not tell versions apart, so there is nothing to compare.")
    to = library.checked_version(new) if new else versions.newest or library.latest_noted()
    start = library.checked_version(old) if old else versions.resolve(own or "")
    if not old and to and start in (None, to):
        earlier = (each for each in reversed(versions.known) if version_numbers.is_before(each, to))
        start = next((each for each in earlier if not version_numbers.is_prerelease(each)), None)
    if not (start and to):
        raise InputError(f"Name the two versions of {library.name} to compare, as in “from 1.4 to 2.0”.")
    if start == to:
        raise InputError(f"Both of those are {library.name} {to} in the docs. Name two that differ.")
    first, second = sorted((start, to), key=version_numbers.order)
    return first, second


async def compare(
    library: Library, versions: tuple[str, str], topic: str, memory: Memory | None, user: str
) -> Comparison:
    """What the user has asked about comes first, if there is a `memory`."""
    if lacking := " ".join(filter(None, map(library.why_not_here, versions))):
        raise InputError(f"{lacking} Try again soon, or name another version.")
    episodes = await memory.latest(names.DOCS, user, _EPISODES_HEEDED) if memory else []
    said = (each.text for each in reversed(episodes) if each.role == "user")
    asked = [each for each in said if upgrades.chance(each, upgrades.load()) < LIKELY]  # these would touch everything
    from docs_assistant.library.changes.comparing import between  # slow to import, and seldom needed

    found = await asyncio.to_thread(between, library, *versions, topic=topic, asked=asked)
    return Comparison(library, found, topic)


def _opening(guide: Passage) -> str:
    prose = " ".join(block.text for block in guide.blocks if block.kind != "code")
    return _beginning(prose, _GUIDE_WORDS)


def _beginning(text: str, most: int) -> str:
    """Never cut within a code span, which would leave half a command."""
    pieces = re.findall(r"(?:`[^`]*`|\S)+", text)
    kept = [
        each
        for each, used in zip(pieces, accumulate(len(each.split()) for each in pieces), strict=True)
        if used <= most
    ]
    return " ".join(kept if len(kept) == len(pieces) else [*kept, CUT])
