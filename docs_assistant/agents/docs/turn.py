"""The docs agent's `Turn`: the user's version, where the dialogue stands, and what has been looked up."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from google.adk.models.llm_response import LlmResponse

from docs_assistant.agents.dialogue import Exchange
from docs_assistant.agents.docs import labels
from docs_assistant.agents.docs.lookups import PageText, Search
from docs_assistant.agents.docs.recollection import RecalledExchange, Told
from docs_assistant.agents.turn import Turn
from docs_assistant.folders import BUNDLED_PAGES
from docs_assistant.library.library import Library
from docs_assistant.library.query import Question
from docs_assistant.memory.facts import Fact
from docs_assistant.records import names
from docs_assistant.records.answer import Answer, Gap, Pending, Recollection
from docs_assistant.records.reasons import Kind, Reason, Status
from docs_assistant.records.statement import LIKELY
from docs_assistant.text import words
from docs_assistant.text.gist import gist
from docs_assistant.text.strings import clip, day, one_line
from docs_assistant.understanding.interpretation import Intent, Interpretation, Situation

_TURNS_THAT_A_QUESTION_WAITS = 3
_PIPED_CHARS = 8000
_QUERY_CHARS = 500
_DECLINING = (Reason.DECLINED, Reason.PARTLY_DECLINED)
_GOING_ON = (Reason.CONTINUED, Reason.NEXT_BEST, Reason.NOTHING_MORE)
_ASKS_FOR_VERSION = (Reason.VERSION_MATTERS, Reason.VERSION_NOT_COVERED, Reason.VERSION_AWAITED, Reason.VERSION_UNSURE)


@dataclass(kw_only=True)
class DocsTurn(Turn):
    lookups: list[Search | PageText] = field(default_factory=list)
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
    told: list[Told] = field(default_factory=list)
    """What the user has said that was compared with their question."""
    setup: Fact | None = None
    """The fact that was put into the question."""
    version_at_start: str | None = None

    @property
    def library(self) -> Library:
        return self.resources.library

    @property
    def version(self) -> str | None:
        return self.library.saved_version(self.state)

    @property
    def version_key(self) -> str:
        return self.library.version_key

    @property
    def version_asked_about(self) -> str | None:
        """One that is probably the user's will do for this question, though it is not saved."""
        meant = self.interpretation
        unsaved = meant.text(Intent.VERSION_CLAIM) if not self.version else None
        return meant.text(Intent.VERSION_MENTION) or (unsaved and self.library.versions.resolve(unsaved))

    @property
    def besides_forgetting(self) -> str:
        meant = self.interpretation
        version, fact = meant.text(Intent.VERSION_CLAIM), meant.text(Intent.REMEMBER)
        question = meant.question if meant.asks >= LIKELY else None
        return " ".join(filter(None, (version and f"I run {version}.", fact and f"Remember: {fact}.", question)))

    def drop_history(self) -> None:
        super().drop_history()
        for name in ("thread", "waiting", "question", "last_subject"):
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

    def understand(self) -> None:
        self.library.refresh(gist(self.message))  # which versions there are shapes what a message can mean
        self.version_at_start = self.version
        super().understand()

    def situation(self) -> Situation:
        pending = self.last_answer.pending if self.last_answer else None
        awaits_version = bool(self.waiting or pending) and not self.version
        return replace(
            self._of_these_docs(super().situation()),
            awaits_version=awaits_version,
            offered_version=pending.offered if pending else "",
            follows_answer=bool(self.thread) and not awaits_version and not self.to_confirm,
        )

    @cached_property
    def thread(self) -> list[Answer]:
        """The last answer from these docs, and those that have gone on from it. Empty if other talk came after."""
        answers: list[Answer] = []
        for exchange in reversed(self.history):
            if not (answer := exchange.answer) or answer.product != self.library.site.product:
                break
            answers.insert(0, answer)
            if answer.reason not in _GOING_ON:
                break
        return answers if answers and answers[0].sources and answers[0].query else []

    @cached_property
    def waiting(self) -> Pending | None:
        """The question that was lately met with "which version?", if no version has been saved since."""
        for exchange in reversed(self.history[-_TURNS_THAT_A_QUESTION_WAITS:]):
            if exchange.answer and (pending := exchange.answer.pending):
                has_reading = exchange.answer.subject is not None
                question = pending.question if has_reading else self._read_again(exchange).question
                if question and names.BLANK not in question:
                    return pending.but(question=question, choices=pending.choices or self.library.versions.known)
            elif self.library.version_key in exchange.changed_state:
                break
        return None

    @cached_property
    def question(self) -> Question | None:
        """What to ask the docs: the message's own question with what it leans on, or the one that was waiting."""
        meant = self.interpretation
        if meant.question is None:
            names_version = meant.has(Intent.VERSION_CLAIM) or meant.has(Intent.VERSION_MENTION)
            names_version |= bool(self.waiting and self.waiting.offered and self.version) and meant.has(Intent.NO)
            return Question(self.waiting.question) if self.waiting and names_version else None
        followed = self.last_subject if meant.has(Intent.FOLLOW_UP) and not self.piped else ""
        context = f"{meant.setting} {_gist_of_piped(self.piped) or followed}".strip()
        if not meant.question:
            return Question(context)
        return Question(meant.question, context, self._last_cited_pages() if followed else ())

    def complete(self, answer: Answer) -> Answer:
        reason = answer.reason
        answer = super().complete(answer).but(product=self.library.site.product, user_version=self.version, subject="")
        if self.version and self.version_at_start not in (None, self.version):
            answer = answer.but(version_before=self.version_at_start)
        if reason.kind is Kind.FORGETTING:  # this event is stored after the blanking, so it must not repeat the message
            return answer
        answer = answer.but(subject=self.interpretation.subject)
        if answer.sources and self.library.site.root != BUNDLED_PAGES:
            answer = answer.but(folder=str(self.library.site.root))
        if self.setup and answer.sources and not answer.to_forget and reason.kind is Kind.ADVICE:
            setup = Recollection(said=self.setup.text, on=day(self.setup.made_at))
            answer = answer.but(setup=setup, recalled=(*answer.recalled, self.setup.id))
        if reason in _ASKS_FOR_VERSION:
            return answer.but(pending=self._pending(answer))
        if reason.kind is not Kind.ADVICE or not self.lookups:
            return answer
        searches = [each for each in self.lookups if isinstance(each, Search)]
        answer = answer.but(
            query=one_line(searches[0].answer.query if searches else self.interpretation.question or "", _QUERY_CHARS)
        )
        # A paste must not reach the docs' owner, nor must anything personal.
        is_private = self.piped or "\n" in self.message.strip() or answer.is_private or self.forgetting
        if self._shows_a_gap(reason) and not is_private and not self.library.is_partly_read:
            closest = next((each.closest_page for each in reversed(self.lookups) if each.closest_page), None)
            return answer.but(docs_gap=Gap(product=answer.product, question=answer.query, closest_page=closest))
        return answer

    def state_after(self, answer: Answer) -> dict[str, Any]:
        sources: dict[str, Any] = {names.SOURCES: [each.as_source() for each in answer.sources]}
        if answer.confidence is not None:
            sources[names.CONFIDENCE] = round(answer.confidence, 3)
        return sources | ({names.UNVERIFIED: list(answer.unverified)} if answer.unverified else {})

    def _shows_a_gap(self, reason: Reason) -> bool:
        """A chat model says so itself. Where it says nothing, the search must have found the topic and no answer."""
        if not self.asking:
            return reason.status is not Status.ANSWERED and self.is_gap
        is_on_topic = not any(isinstance(each, Search) and not each.shown for each in self.lookups)
        return reason in _DECLINING or (
            reason is Reason.UNGROUNDED and self.is_gap and is_on_topic and self.asks_the_docs
        )

    def _pending(self, answer: Answer) -> Pending:
        """A question that was waiting already is not copied: it stays with the turn that asked it."""
        asked = self.question.text if self.question and self.interpretation.question is not None else ""
        choices = (answer.pending or self.waiting or Pending(kind="version")).choices
        return (answer.pending or Pending(kind="version")).but(question=asked, choices=choices)

    @cached_property
    def last_subject(self) -> str:
        """Of the latest message that stood on its own."""
        for exchange in reversed(self.history):
            subject = exchange.answer.subject if exchange.answer else None
            subject = self._read_again(exchange).subject if subject is None else subject
            if subject := one_line(f"{subject.replace(names.BLANK, '')} {_gist_of_piped(exchange.piped)}", 300):
                return subject
        return ""

    def _last_cited_pages(self) -> tuple[str, ...]:
        answer, product = self.last_answer, self.library.site.product
        return tuple(each.page for each in answer.citations if each.docs in ("", product)) if answer else ()

    def _read_again(self, exchange: Exchange) -> Interpretation:
        """For an earlier turn that left no reading of its message: it broke off, or release 1.0 stored it."""
        situation = self._of_these_docs(Situation(has_piped_input=bool(exchange.piped)))
        return self.resources.interpreter.interpret(exchange.message, situation)

    def _of_these_docs(self, situation: Situation) -> Situation:
        versions = self.library.versions
        return replace(
            situation, product=self.library.site.product, has_versions=bool(versions), known_versions=versions.known
        )


def _gist_of_piped(piped: str) -> str:
    return gist(clip(piped, _PIPED_CHARS))
