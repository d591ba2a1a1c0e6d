"""Showing a turn to a person: the reply as it arrives, then the version and the sources."""

import os
import sys
from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING, Protocol

from docs_assistant import wording
from docs_assistant.cli import console
from docs_assistant.records.reasons import Reason
from docs_assistant.text.strings import repair

if TYPE_CHECKING:
    from google.adk.events import Event

    from docs_assistant.library.collection import Collection
    from docs_assistant.library.splitting.passages import Passage
    from docs_assistant.records.answer import Answer


class Surface(Protocol):
    def working(self, label: str) -> None: ...
    def write(self, text: str) -> None: ...
    def end_text(self) -> None: ...
    def aside(self, text: str) -> None: ...
    def close(self) -> None: ...


class _Pipe:
    """The Markdown as it is, and nothing that moves."""

    def __init__(self) -> None:
        self._is_mid_line = False

    def working(self, label: str) -> None:
        return

    def write(self, text: str) -> None:
        print(repair(text), end="", flush=True)
        self._is_mid_line = not text.endswith("\n")

    def end_text(self) -> None:
        if self._is_mid_line:
            self.write("\n")

    def aside(self, text: str) -> None:
        console.say(text)

    close = end_text


def surface() -> Surface:
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        return _Pipe()
    from docs_assistant.cli.rendering import Screen

    return Screen()


class TurnView:
    def __init__(self) -> None:
        self.surface = surface()
        self._is_streaming = False
        self._shown = ""

    def on_event(self, event: "Event") -> None:
        from docs_assistant.agents.events import answer_in, typed_text

        text, answer = typed_text(event.content), answer_in(event)
        if answer and (answer.listed or answer.recollections or (answer.verified and answer.verified.text)):
            text = wording.screen(answer)
        if answer and self._is_streaming and (asides := wording.asides(answer)):
            self.surface.write(f"\n\n{asides}")
        is_refusal = answer and answer.reason is Reason.COMMAND_REFUSED  # it is reported as an error
        if text and (event.partial or not self._is_streaming) and not is_refusal:
            self.surface.write(text)
            self._shown += text
        self._is_streaming = bool(event.partial and (text or self._is_streaming))
        if not event.partial:
            self.surface.end_text()
        for call in event.get_function_calls():
            self.surface.working(call.name or "")

    def sources(self, answer: "Answer") -> None:
        """What the reply has not said itself."""
        for line in wording.source_lines(answer) if answer.is_by_chat_model else ():
            self.surface.aside(line)
        if answer.sources and answer.user_version and answer.user_version not in self._shown:
            self.surface.aside(f"Version: {answer.product} {answer.user_version}")
        if answer.is_by_chat_model:
            return
        said = {each.passage for each in (*answer.citations, *(excerpt.citation for excerpt in answer.listed))}
        unsaid = [(number, each) for number, each in enumerate(answer.sources, 1) if each.passage not in said]
        if answer.listed and unsaid:
            self.surface.aside("")
        for number, each in unsaid:
            self.surface.aside(wording.named_source(number, each))

    def next_steps(self, answer: "Answer", *, in_chat: bool) -> None:
        for line in wording.next_steps(answer, in_chat=in_chat):
            console.remark(line)


def passages(found: Iterable["Passage"], docs: "Collection") -> None:
    _headed(((each, each.text) for each in found), docs)


def sections(found: Iterable["Passage"], docs: "Collection") -> None:
    """Passages that follow each other, with each heading once."""
    from docs_assistant.library.splitting.browsing import text_of

    runs = (list(run) for _, run in groupby(found, lambda each: each.section))
    _headed(((run[0], text_of(run)) for run in runs), docs)


def _headed(texts: Iterable[tuple["Passage", str]], docs: "Collection") -> None:
    shown = surface()
    for number, (passage, text) in enumerate(texts):
        gap, scope = "\n" if number else "", f" ({passage.scope})" if passage.scope else ""
        source = docs.cite(passage)
        link = f"<{source.url}>\n\n" if source.url else ""
        shown.write(f"{gap}## {wording.place(source)}  {passage.heading}{scope}\n\n{link}{text}\n")
    shown.close()
