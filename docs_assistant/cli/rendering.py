"""Markdown for a terminal, a line at a time, so that it can stream. Commands are never padded or broken."""

import os
import re
import sys

from rich.cells import cell_len
from rich.console import Console, Group
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from docs_assistant.text.strings import repair
from docs_assistant.wording import SENTENCES

_FENCE = re.compile(r"\s*(`{3,}|~{3,})[^`]*")
_INLINE = re.compile(r"(`+)(.+?)\1(?!`)|\*\*(.+?)\*\*|\[([^\]]+)\]\((\S+?)\)")
_MARKER = re.compile(r"(\s*)([-*+] |\d+\. |)")
_GLUE = "\ue000"  # stands for a space inside a code span while lines are being filled


class Screen:
    def __init__(self) -> None:
        self._has_colour = not os.environ.get("NO_COLOR")
        self._console = Console(file=sys.stdout, color_system="auto" if self._has_colour else None, highlight=False)
        self._live: Live | None = None
        self._fence = self._pending = ""
        self._was_blank = True

    def working(self, label: str) -> None:
        self._show(Spinner("dots", Text(label, style="dim")))

    def write(self, text: str) -> None:
        """Finished lines are printed for good; the unfinished one is shown until it ends."""
        *lines, self._pending = (self._pending + repair(text)).split("\n")
        for line in lines:
            self._print(line)
        if self._live:
            self._show(Group(Text(self._pending)))

    def end_text(self) -> None:
        if self._pending:
            self.write("\n")
        self._fence = ""

    def aside(self, text: str) -> None:
        self._console.print(Text(repair(text), style="dim"), no_wrap=True, overflow="ellipsis")

    def close(self) -> None:
        self.end_text()
        if self._live:
            self._live.stop()
            self._live = None

    def _show(self, content: Spinner | Group) -> None:
        if self._live is None:
            self._live = Live(console=self._console, transient=True, redirect_stderr=sys.stderr.isatty())
            self._live.start()
        self._live.update(content)

    def _print(self, line: str) -> None:
        fence = _FENCE.fullmatch(line)
        if fence and fence[1].startswith(self._fence):
            self._fence = "" if self._fence else fence[1]
            return
        if self._fence:
            self._console.print(Text(line, style="cyan"), soft_wrap=True)
        elif line.strip() or not self._was_blank:
            self._console.print(self._prose(line), soft_wrap=True)
        self._was_blank = not line.strip()

    def _prose(self, line: str) -> Text:
        if heading := re.fullmatch(r"#{1,6} +(.*)", line):
            return Text(heading[1], style="bold")
        marker = _MARKER.match(line)
        assert marker is not None  # all of it is optional
        lead = marker[1] + re.sub("^[-*+]", "•", marker[2])
        filled, used = Text(lead, style="dim" if line.startswith(SENTENCES["source"]) else ""), len(lead)
        for word in self._styled(line[marker.end() :]).split(" "):
            size = cell_len(word.plain)
            if used > len(lead):
                fits = used + 1 + size <= self._console.width
                filled.append(" " if fits else "\n" + " " * len(lead))
                used = used + 1 if fits else len(lead)
            word.plain = word.plain.replace(_GLUE, " ")
            filled.append_text(word)
            used += size
        return filled

    def _styled(self, line: str) -> Text:
        text, position = Text(), 0
        for match in _INLINE.finditer(line):
            text.append(line[position : match.start()])
            if match[2]:
                text.append((match[2] if self._has_colour else f"`{match[2]}`").replace(" ", _GLUE), "cyan")
            elif match[3]:
                text.append(match[3].replace("`", ""), "bold")
            else:
                text.append(f"{match[4]} ({match[5]})")
            position = match.end()
        return text.append(line[position:])
