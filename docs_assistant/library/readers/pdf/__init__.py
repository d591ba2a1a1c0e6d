"""PDF. It has no lines to cite, so a block's `line` is the number of its page."""

import json
import re
import subprocess
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import Any

from docs_assistant.library.readers.document import Document, UnreadableError, squeeze
from docs_assistant.library.readers.files import read_bytes
from docs_assistant.library.readers.pdf import extraction
from docs_assistant.library.readers.pdf.headings import Bookmark
from docs_assistant.library.readers.pdf.lines import Page, line_of, without_furniture
from docs_assistant.library.readers.pdf.paragraphs import blocks_of
from docs_assistant.text.strings import listed, repair

MAX_BYTES = 128 * 2**20
_MOST_SECONDS = 50
_MOST_RANGES_NAMED = 8
_FOR_SCANS = "add text with an OCR tool such as OCRmyPDF"
_PROBLEMS = {
    "encrypted": "encrypted with a password; save a copy without one",
    "broken": "damaged, or not a PDF; export or download it again",
}
_NO_TITLE = re.compile(r"(?i)untitled.*|microsoft \w+ - .*|.*\.[a-z]{3,4}")  # what programs put in by themselves


def read(path: Path) -> Document:
    found = _extracted(read_bytes(path, MAX_BYTES, "for a PDF"))
    if "error" in found:
        raise UnreadableError(_PROBLEMS[found["error"]])
    pages = [[line_of([extraction.Word(*word) for word in line]) for line in page] for page in found["pages"]]
    outline = [Bookmark(level + 1, squeeze(repair(title)), page) for level, title, page in found["outline"]]
    blocks = blocks_of(without_furniture(pages), outline)
    if not any(block.text for block in blocks):
        raise UnreadableError(f"has no text, and may be a scan; {_FOR_SCANS}")
    title = squeeze(repair(found["title"]))
    scans = _scans(pages, found["pictured"])
    omission = f"only what may be scanned, on {_named(scans)}; {_FOR_SCANS}" if scans else ""
    return Document(blocks, {"title": title} if title and not _NO_TITLE.fullmatch(title) else {}, omission)


def _scans(pages: list[Page], pictured: list[bool]) -> list[int]:
    """The numbers of the pages that are a picture with no words of their own. A header or a page number is none."""
    wordings = [{re.sub(r"[\W\d]", "", line.text) for line in page} - {""} for page in pages]
    uses = Counter(each for page in wordings for each in page)
    return [at + 1 for at, own in enumerate(wordings) if pictured[at] and all(uses[each] > 1 for each in own)]


def _named(numbers: list[int]) -> str:
    """As in "pages 2 and 4-6"."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda each: each[1] - each[0])]
    ranges = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs[:_MOST_RANGES_NAMED]]
    if more := sum(map(len, runs[_MOST_RANGES_NAMED:])):
        ranges.append(f"{more:,} more")
    return f"{'pages' if numbers[1:] else 'page'} {listed(ranges)}"


def _extracted(data: bytes) -> Any:
    command = [sys.executable, "-P", extraction.__file__]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=_MOST_SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise UnreadableError(f"takes over {_MOST_SECONDS} s to read; split it") from error
    return json.loads(done.stdout) if done.returncode == 0 else {"error": "broken"}
