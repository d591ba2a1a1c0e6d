"""Plain output. Everything passes `repair`, so that no control sequence from a page or reply reaches the terminal."""

import json
import os
import sys
import time
from collections.abc import Iterable, Sequence
from typing import Any

from docs_assistant.errors import InputError
from docs_assistant.text.strings import counted, one_line, repair

_PROGRESS_AFTER_SECONDS = 0.5
_progress_shown_at: dict[str, float] = {}


def say(text: str = "") -> None:
    print(repair(text))


def remark(text: str) -> None:
    if sys.stderr:
        print(repair(text), file=sys.stderr, flush=True)


def emit(record: object) -> None:
    """One JSON line. What some readers take for a line end or a control is escaped."""
    line = json.dumps(record, ensure_ascii=False)
    print(line.translate({code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}), flush=True)


def result(as_json: bool, record: dict[str, Any], text: str) -> None:
    if as_json:
        emit(record)
    else:
        say(text)


def table(rows: Sequence[Sequence[str]], header: Iterable[str]) -> None:
    """Aligned columns. On a terminal, the last one is cut to fit."""
    lines = [[one_line(repair(cell), 2000) for cell in row] for row in (list(header), *rows)]
    widths = [max(len(line[at]) for line in lines) for at in range(len(lines[0]) - 1)]
    room = max(width() - sum(widths) - 2 * len(widths), 20) if sys.stdout.isatty() else 2000
    for *cells, last in lines:
        print("  ".join([*map(str.ljust, cells, widths), one_line(last, room)]).rstrip())


def width() -> int:
    try:
        return os.get_terminal_size(sys.stdout.fileno()).columns or 80
    except (OSError, ValueError):
        return 80


def show_progress(label: str, done: int, total: int) -> None:
    """Nothing for short work. Then a line that updates on a terminal, and a line every few seconds elsewhere."""
    now, is_terminal = time.monotonic(), sys.stderr.isatty()
    is_new = label not in _progress_shown_at
    last = _progress_shown_at.setdefault(label, now - (0 if is_terminal else 4))
    if done >= total:
        del _progress_shown_at[label]
        if is_terminal and not is_new:
            os.write(2, b"\r\x1b[K")
    elif now - last > (_PROGRESS_AFTER_SECONDS if is_terminal else 5):
        _progress_shown_at[label] = now
        line = f"{label}: {done:,} of {total:,}"
        os.write(2, f"\r\x1b[K{line}".encode() if is_terminal else f"{line}\n".encode())


def confirm(question: str, way_around: str) -> None:
    if not (sys.stdin and sys.stdin.isatty()):
        raise InputError(f"{question} {way_around}")
    print(f"{repair(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise InputError("Nothing was changed.")


def ago(at: float) -> str:
    seconds = max(time.time() - at, 0)
    for unit, length in (("year", 365 * 86_400), ("month", 30 * 86_400), ("day", 86_400), ("hour", 3600), ("min", 60)):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"
