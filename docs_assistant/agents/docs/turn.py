"""The docs agent's `Turn`: the user's version, where the dialogue stands, and what has been looked up."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from google.adk.models.llm_response import LlmResponse

from docs_assistant.agents.corrections import reporting
from docs_assistant.agents.corrections.finding import Found
from docs_assistant.agents.corrections.reporting import Judged
from docs_assistant.agents.docs import completing, following, labels, products, upgrading
from docs_assistant.agents.docs.lookups import PageText, Search
from docs_assistant.agents.docs.recollection import RecalledExchange, Told
from docs_assistant.agents.docs.upgrading import Comparison
from docs_assistant.agents.turn import Turn
from docs_assistant.library.collection import Asker, Collection, Pick
from docs_assistant.library.library import Library
from docs_assistant.library.questions.query import Question
from docs_assistant.memory.facts import Fact
from docs_assistant.records import names
from docs_assistant.records.answer import Answer, Pending, Verdict
from docs_assistant.records.reasons import Reason
from docs_assistant.records.statement import LIKELY, SURE
from docs_assistant.text import words
from docs_assistant.text.gist import gist
from docs_assistant.understanding.interpretation import GOING_ON, Intent, Interpretation, Situation
from docs_assistant.understanding.upgrades import Upgrade

_VERDICTS: dict[str, Verdict] = {"/right": "right", "/wrong": "wrong"}


@dataclass(kw_only=True)
class DocsTurn(Turn):
    library: Library = field(init=False)
    """The docs of the product that the message is about."""
    picks: list[Pick] = field(default_factory=list)
    """That one, and any others that may be meant."""
    usual: list[Library] = field(default_factory=list)
    """Those that stand in a fact about the user."""
    further_versions: dict[Library, str] = field(default_factory=dict)
    """What the message says that the user runs of other products, as typed."""
    versions_asked: dict[Library, str] = field(default_factory=dict)
    """Where the question names several products, each with a version."""
    lookups: list[Search | PageText | Comparison] = field(default_factory=list)
    """All that the model has been given from the docs, in order."""
    first_searches: dict[str | None, Search] = field(default_factory=dict)
    """What went with a chat model's requests, for each version that was the user's during the turn."""
    stream: labels.Stream = field(default_factory=labels.Stream)
    own_calls: set[str] = field(default_factory=set)
    """The tools that were called in the chat model's place."""
    held_reply: LlmResponse | None = None
    """The model's, while such a call is being made."""
    recalled_exchanges: list[RecalledExchange] | None = None
    """What `load_memory` found; None until it is called."""
    recent_questions: list[str] = field(default_factory=list)
    """What it listed in their place."""
    has_shared_note: bool | None = None
    """Whether one of the team's notes bears on the question; None until that is looked up."""
    told: list[Told] = field(default_factory=list)
    """What the user has said that was compared with their question."""
    setup: Fact | None = None
    """The fact that was put into the question."""
    version_at_start: str | None = None
    verified: Found = field(default_factory=Found)
    verified_for: tuple[str | None, ...] = ()
    """The user's version when that was looked up."""

    @property
    def docs(self) -> Collection:
        return self.resources.docs

    @cached_property
    def named(self) -> list[Library]:
        return self.docs.named_in(gist(self.message))

    @property
    def asker(self) -> Asker:
        return Asker({**self.state, **{each.version_key: typed for each, typed in self.versions_asked.items()}})

    @property
    def commanded_verdict(self) -> Verdict | None:
        """Of a message like `/wrong COMMENT`."""
        return _VERDICTS.get("".join(self.message.split(maxsplit=1)[:1]))

    @property
    def comment(self) -> str:
        return "".join(self.message.split(maxsplit=1)[1:]) if self.commanded_verdict else ""

    @cached_property
    def judged(self) -> Judged | None:
        return Judged.of(self.history)

    @property
    def verdict(self) -> Verdict | None:
        return self.commanded_verdict or ("wrong" if self._objects and not self.corrects_version else None)

    @property
    def corrects_version(self) -> bool:
        """As in "that's wrong, I'm on 1.4". Then the docs are not at fault, and the question is asked again."""
        meant = self.interpretation
        claimed = self.library.versions.resolve(meant.text(Intent.VERSION_CLAIM) or "")
        is_another = claimed and self.judged and claimed != self.judged.answers[-1].version
        return bool(is_another) and self._objects and meant.asks < LIKELY

    @property
    def _objects(self) -> bool:
        """A report is shared, so beside a question it takes a sure reading."""
        meant = self.interpretation
        is_sure = meant.has(Intent.OBJECTION, SURE) and not self.piped and not self.to_confirm
        return is_sure or meant.has(Intent.COMPLAINT)

    @property
    def wants_next_best(self) -> bool:
        """Whether the message only says that the last answer was wrong."""
        meant = self.interpretation
        asks = meant.asks >= LIKELY or meant.has(Intent.REMEMBER)
        return self.verdict == "wrong" and bool(self.judged) and not asks and not self.forgetting

    @cached_property
    def upgrade(self) -> Upgrade | None:
        """The changes that the message asks for, if that is what it does."""
        is_question = self.interpretation.question is not None and not self.piped
        return upgrading.asked_for(gist(self.message), self.docs) if is_question else None

    @property
    def version(self) -> str | None:
        return self.library.saved_version(self.state)

    @property
    def version_keys(self) -> list[str]:
        return self.library.version_keys

    @property
    def all_version_keys(self) -> list[str]:
        return [
            key for each in self.docs.every for key in (each.version_keys if each in self.docs else [each.version_key])
        ]

    def other_versions_in(self, request: str) -> dict[str, list[str]]:
        meant = (self.docs.named_in(request) or list(self.docs)) if "versions" in words.words(request) else []
        others = (each for each in meant if each is not self.library and each.saved_version(self.state))
        return {each.name: each.version_keys for each in others}

    @property
    def version_asked_about(self) -> str | None:
        """One that is probably the user's will do for this question, though it is not saved."""
        meant = self.interpretation
        unsaved = meant.text(Intent.VERSION_CLAIM) if not self.version else None
        mentioned = self.versions_asked.get(self.library) or meant.text(Intent.VERSION_MENTION)
        return mentioned or (unsaved and self.library.versions.resolve(unsaved))

    @property
    def besides_forgetting(self) -> str:
        meant = self.interpretation
        version, fact = meant.text(Intent.VERSION_CLAIM), meant.text(Intent.REMEMBER)
        question = meant.question if meant.asks >= LIKELY else None
        return " ".join(filter(None, (version and f"I run {version}.", fact and f"Remember: {fact}.", question)))

    def drop_history(self) -> None:
        super().drop_history()
        self.drop_readings()

    def turn_to(self, library: Library, *, reads_again: bool = True) -> None:
        """Take the message to be about another product."""
        self.library = library
        self.drop_readings()
        # Without a name or a number in it, it reads the same for any product.
        if reads_again and (self.named or any(map(str.isdecimal, self.message)) or self.history):
            super().understand()

    def read_as_about(self, library: Library, text: str, *, has_piped_input: bool = False) -> Interpretation:
        situation = _of_docs(library, Situation(has_piped_input=has_piped_input))
        return self.resources.interpreter.interpret(text, situation)

    def drop_readings(self) -> None:
        """Have these worked out again, since the history, the product or the interpretation has changed."""
        for name in ("thread", "judged", "waiting", "question", "last_subject"):
            vars(self).pop(name, None)

    @property
    def is_gap(self) -> bool:
        searches = [each for each in self.lookups if isinstance(each, Search)]
        return bool(searches) and searches[-1].is_gap

    @property
    def asks_the_docs(self) -> bool:
        return self.interpretation.has(Intent.DOCS_QUESTION)

    def is_for_the_docs(self, request: str) -> bool:
        """As "forget old snapshots" is, where the product has a command to forget snapshots."""
        finding = self.library.consult(Question(request), self.library.versions.resolve(self.version or ""))
        terms = words.terms(request)
        passages = [set(words.terms(f"{each.passage.heading} {each.passage.text}")) for each in finding.candidates[:3]]
        is_their_wording = any(len(terms) > 1 and {terms[0], terms[-1]} <= each for each in passages)
        return is_their_wording and finding.reason is not Reason.NO_MATCH

    def product_in(self, request: str) -> str:
        return self.library.name if self.library in self.docs.named_in(request) else ""

    async def prepare(self) -> None:
        self.usual = await self.resources.usual_docs(self.user, self.memory)

    def understand(self) -> None:
        self.docs.refresh(gist(self.message))  # which versions there are shapes what a message can mean
        self.library = products.first_guess(self)
        if self.commanded_verdict:
            self.interpretation = Interpretation(())
        else:
            super().understand()
        if self.docs.has_several and not self.commanded_verdict:
            products.settle(self)
        self.picks = self.picks or [Pick(self.library, 1.0)]
        self.version_at_start = self.version
        if question := self.interpretation.question:  # the search for it comes only after some events are stored
            self.resources.embeddings.anticipate(queries=[question])

    def situation(self) -> Situation:
        last = self.last_answer
        pending = last.pending if last and self.docs.get(last.product) in (None, self.library) else None
        awaits_version = bool(self.waiting or pending) and not self.version
        return replace(
            _of_docs(self.library, super().situation()),
            awaits_version=awaits_version,
            offered_version=pending.offered if pending else "",
            follows_answer=bool(self.thread) and not awaits_version and not self.to_confirm,
        )

    @cached_property
    def thread(self) -> list[Answer]:
        return following.thread(self)

    @cached_property
    def waiting(self) -> Pending | None:
        return following.waiting(self)

    @cached_property
    def last_subject(self) -> str:
        return following.last_subject(self)

    @cached_property
    def question(self) -> Question | None:
        return following.question(self)

    @property
    def goes_on(self) -> bool:
        """Whether the message goes on from the `thread`, as "more" or "the second one" does."""
        return bool(self.thread) and any(map(self.interpretation.has, GOING_ON))

    @property
    def source_number(self) -> int:
        """Of the source that such a message picks, counted from 1."""
        meant = self.interpretation
        return int(meant.text(Intent.CHOICE) or meant.text(Intent.EXAMPLE) or 1)

    def complete(self, answer: Answer) -> Answer:
        answer = completing.completed(self, super().complete(answer))
        if self.verdict and self.judged:
            return reporting.with_verdict(self, answer, self.verdict, self.judged)
        return answer

    def state_after(self, answer: Answer) -> dict[str, Any]:
        named = (each.but(docs=each.docs or answer.product) for each in answer.sources)  # release 1.0 stored no name
        sources: dict[str, Any] = {names.SOURCES: [each.as_source() for each in named]}
        if answer.confidence is not None:
            sources[names.CONFIDENCE] = round(answer.confidence, 3)
        return sources | ({names.UNVERIFIED: list(answer.unverified)} if answer.unverified else {})


def _of_docs(library: Library, situation: Situation) -> Situation:
    versions = library.versions
    return replace(situation, product=library.name, has_versions=bool(versions), known_versions=versions.known)
