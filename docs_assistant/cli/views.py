"""Showing a turn to a person: the reply as it arrives, then the version and the sources."""

import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Protocol

from docs_assistant.cli import console
from docs_assistant.records import names
from docs_assistant.text.strings import repair

if TYPE_CHECKING:
    from google.adk.events import Event

    from docs_assistant.library.search import Hit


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
        from docs_assistant.agents.commands import REFUSED
        from docs_assistant.agents.events import typed_text

        text = typed_text(event.content)
        if text and (event.partial or not self._is_streaming) and not (event.custom_metadata or {}).get(REFUSED):
            self.surface.write(text)
            self._shown += text
        self._is_streaming = bool(event.partial and (text or self._is_streaming))
        if not event.partial:
            self.surface.end_text()
        for call in event.get_function_calls():
            self.surface.working(call.name or "")

    def sources(self, state: dict[str, Any], version: str | None) -> None:
        """What the reply has not said itself."""
        sources = state.get(names.SOURCES) or []
        cited_lines = self._shown.rpartition("Source: ")[2].rpartition(":")[2].replace(",", " ").split()
        if version and sources and version.rpartition(" ")[2] not in self._shown:
            self.surface.aside(f"Version: {version}")
        for at, source in enumerate(sources):
            place = f"{source['page']}:{source['line']}"
            is_cited = place in self._shown or (
                source["page"] == sources[0]["page"] and str(source["line"]) in cited_lines
            )
            if not is_cited:
                self.surface.aside(f"{'  Also' if at else 'Source'}: {place}  {source['heading']}")


def passages(hits: Iterable["Hit"]) -> None:
    shown = surface()
    for number, hit in enumerate(hits):
        passage = hit.passage
        scope = f" ({passage.scope})" if passage.scope else ""
        shown.write(
            "\n" * bool(number) + f"## {passage.page}:{passage.line}  {passage.heading}{scope}\n\n{passage.text}\n"
        )
    shown.close()
