"""`Turn`: all that is known while one message is being answered. Tools and callbacks find it in ADK's context.

Loads no ADK, so that the command line can read the tools' signatures quickly.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from docs_assistant.errors import InputError
from docs_assistant.records import names
from docs_assistant.records.reasons import Reason
from docs_assistant.records.statement import POSSIBLE, SURE
from docs_assistant.understanding import syntax
from docs_assistant.understanding.interpretation import Intent, Interpretation, Situation

if TYPE_CHECKING:
    from docs_assistant.agents.builtin import Script
    from docs_assistant.agents.chat.asking import Asking
    from docs_assistant.agents.dialogue import Exchange
    from docs_assistant.agents.resources import Resources
    from docs_assistant.memory.matching import Match
    from docs_assistant.memory.store import Memory
    from docs_assistant.records.answer import Answer, Confirmation

KEY = "docs_assistant.turn"
"""In a context's `custom_metadata`, which lives for one invocation and is never stored."""

ToolContext = Any
"""ADK's `ToolContext`, for tools whose signatures are read without loading ADK."""


@dataclass(kw_only=True)
class Turn:
    resources: Resources
    app: str
    user: str
    session_id: str
    invocation_id: str
    message: str
    message_id: str
    """Of the event that holds it."""
    piped: str
    history: list[Exchange]
    """The session's latest turns before this one, oldest first."""
    state: Mapping[str, Any]
    """The session's. What a tool writes shows here at once."""
    memory: Memory | None
    """Lasting memory, if the Runner has ours."""
    store: Memory | None
    """The database with what the team shares, if the Runner has its sessions or its memory in ours."""
    is_off_the_record: bool
    """As with `--no-remember`."""
    may_remember: bool
    """Whether anything of this turn may go into lasting memory."""
    is_remembered: bool
    """Whether the whole turn will go there when it ends."""
    interpretation: Interpretation = field(init=False)

    # What happens as the turn goes on.
    facts: list[Match] | None = None
    """Those that go with the message, once they have been looked up."""
    has_noted: bool = False
    """Whether a tool was asked to keep a fact or a version."""
    has_remembered: bool = False
    """Likewise for a fact alone."""
    has_begun: bool = False
    """Whether the first model call has been prepared."""
    forgetting: Answer | None = None
    """What came of a request to forget."""
    script: Script | None = None
    """The built-in model's work, paused at a tool call."""
    asking: Asking | None = None
    """Once a chat model is at work."""

    @classmethod
    def find(cls, context: ToolContext) -> Self | None:
        turn = context.custom_metadata.get(KEY)
        return turn if isinstance(turn, cls) else None

    @classmethod
    def of(cls, context: ToolContext) -> Self:
        turn = cls.find(context)
        assert turn is not None  # an agent's first callback begins it, and so does each `TurnTool`
        return turn

    async def prepare(self) -> None:
        """Fetch from the stores what `understand` needs."""

    def understand(self) -> None:
        """Read the message, once. This blocks."""
        is_command = self.app != names.DOCS and self.message.startswith("/")
        interpret = self.resources.interpreter.interpret
        self.interpretation = Interpretation(()) if is_command else interpret(self.message, self.situation())

    def situation(self) -> Situation:
        follows_fact = bool(self.last_answer and self.last_answer.has_facts)
        return Situation(
            has_piped_input=bool(self.piped), awaits_choice=bool(self.to_confirm), follows_fact=follows_fact
        )

    @property
    def last_answer(self) -> Answer | None:
        return self.history[-1].answer if self.history else None

    @property
    def to_confirm(self) -> Confirmation | None:
        return self.last_answer.to_forget if self.last_answer else None

    @property
    def confirmed(self) -> Confirmation | None:
        """What this message agrees to, of all that the last reply offered to forget."""
        meant, offered = self.interpretation, self.to_confirm
        if not offered:
            return None
        if picked := {int(each.text) for each in meant.every(Intent.CHOICE) if each.text}:
            items = tuple(item for number, item in enumerate(offered.items, 1) if number in picked)
            return offered.but(items=items) if len(items) == len(picked) else None
        again = sum(each.confidence for each in meant.every(Intent.FORGET, 0) if each.topic == "last")
        has_conditions = meant.has(Intent.NO, POSSIBLE) or syntax.places_in(self.message)  # "yes, but keep 2"
        return offered if meant.confidence(Intent.YES) + again >= SURE and not has_conditions else None

    def drop_history(self) -> None:
        """After forgetting, since the turn's copies of what was said are not blanked."""
        meant = self.interpretation
        self.history, self.facts = [], None
        self.interpretation = replace(meant, setting="", subject=meant.subject and (meant.question or ""))

    def lasting_memory(self) -> Memory:
        if not self.memory:
            raise InputError("Memory does not last in this run. Use --memory database.")
        return self.memory

    # What only an agent that answers from the docs has.

    @property
    def version(self) -> str | None:
        return None

    @property
    def version_keys(self) -> list[str]:
        """Where state may have that."""
        return []

    @property
    def all_version_keys(self) -> list[str]:
        """Likewise for every product."""
        return []

    def other_versions_in(self, request: str) -> dict[str, list[str]]:
        """The further products whose saved versions a request to forget means, each with its keys."""
        return {}

    @property
    def besides_forgetting(self) -> str:
        """What else the message asks or states that needs seeing to."""
        return ""

    def is_for_the_docs(self, request: str) -> bool:
        """Whether what sounds like a request to forget is about something that the product does. This blocks."""
        return False

    def product_in(self, request: str) -> str:
        """The turn's product, if the request names it."""
        return ""

    def complete(self, answer: Answer) -> Answer:
        """Add what the turn knows to an answer, whichever model it came from."""
        meant = self.interpretation
        if self.forgetting and answer is not self.forgetting:
            recalled = (*answer.recalled, *self.forgetting.recalled)
            answer = answer.but(
                forgotten=self.forgetting.forgotten, to_forget=self.forgetting.to_forget, recalled=recalled
            )
        has_stated = self.may_remember and any(not each.only_ends for each in meant.statements)
        return answer.but(
            has_facts=has_stated or answer.reason in (Reason.FACT_SAVED, Reason.FACT_RECALLED),
            is_private=meant.has(Intent.PRIVATE) and not meant.has(Intent.REMEMBER),
        )

    def state_after(self, answer: Answer) -> dict[str, Any]:
        """The agent's own keys, besides the status and the reason."""
        return {}
