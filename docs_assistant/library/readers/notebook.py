"""Jupyter notebooks: their Markdown, their code, and what the code printed where that is short."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docs_assistant.library.readers import markdown
from docs_assistant.library.readers.document import Block, Document, UnreadableError, shifted
from docs_assistant.library.readers.files import read_bytes
from docs_assistant.library.readers.located import Text, from_json, mapping, sequence, string
from docs_assistant.text.strings import decode

MAX_BYTES = 64 * 2**20  # nearly all of a large notebook is images
_MOST_OUTPUT_LINES = 15
_MOST_OUTPUT_CHARS = 1000
_INLINE_IMAGE = re.compile(r"data:image/[\w+.-]+;base64,[\w+/=]+")
_PLACEHOLDER = re.compile(r"\[?<[^\n]*>\]?")  # as in <Figure size 640x480 with 1 Axes>
_CELL_MAGIC = re.compile(r"%%(bash|sh|sql|html|javascript|ruby|perl)\b")


def read(path: Path) -> Document:
    written = decode(read_bytes(path, MAX_BYTES, "for a notebook"))
    notebook, is_laid_out = mapping(from_json(written)), "\n" in written.strip()
    if not isinstance(notebook.get("cells"), list):
        raise UnreadableError("not a notebook of format 4; open it in Jupyter and save it again")
    metadata = mapping(notebook.get("metadata"))
    language = mapping(metadata.get("kernelspec")).get("language") or mapping(metadata.get("language_info")).get("name")
    document = Document([], {"title": str(metadata["title"])} if string(metadata.get("title")) else {})
    free_line = 1  # where the JSON is on one line, or a cell is one string, the cells' own lines are counted
    for kind, lines in _shown(notebook["cells"]):
        text = _INLINE_IMAGE.sub("", "".join(lines)).replace("\xa0", " ")
        is_above_its_code = kind == "output" and is_laid_out  # as Jupyter writes it
        start = lines[0].line if is_above_its_code else max(lines[0].line, free_line)
        if kind == "markdown":
            cell = markdown.read(text)
            document.blocks += shifted([block for block in cell.blocks if block.kind != "include"], start - 1)
            document.front_matter = cell.front_matter | document.front_matter
        elif kind == "raw" and free_line == 1:  # Quarto keeps the front matter there
            document.front_matter |= markdown.read(text).front_matter
        elif kind == "code":
            magic = _CELL_MAGIC.match(text)
            name = magic[1] if magic else re.sub(r"[^\w+-]", "", string(language).lower())
            document.blocks.append(Block("code", start, text.rstrip(), language=name))
        elif kind == "output" and _is_worth_reading(text.strip()):
            document.blocks.append(Block("code", start, text.rstrip(), language="text"))
        free_line = max(free_line, start + text.rstrip("\n").count("\n") + 1)
    return document


def _shown(cells: list[Any]) -> Iterator[tuple[str, list[Text]]]:
    """Each cell's kind and lines, and those of its outputs, unless a tag keeps them off the published page."""
    for cell in map(mapping, cells):
        tags = {string(tag).replace("_", "-") for tag in sequence(mapping(cell.get("metadata")).get("tags"))}
        if "remove-cell" in tags:
            continue
        if (source := _lines(cell.get("source"))) and "remove-input" not in tags:
            yield string(cell.get("cell_type")), source
        for output in map(mapping, sequence(cell.get("outputs")) if "remove-output" not in tags else []):
            data = mapping(output.get("data"))
            is_picture = any(kind.startswith(("image/", "application/vnd.")) for kind in data)
            printed = _lines(output.get("text") or data.get("text/plain"))
            if printed and not is_picture and output.get("name") != "stderr":
                yield "output", printed


def _lines(value: object) -> list[Text]:
    """A text may be one string, or a list of its lines."""
    return [each for each in map(string, sequence(value) or [value]) if each]


def _is_worth_reading(output: str) -> bool:
    is_short = output.count("\n") < _MOST_OUTPUT_LINES and len(output) <= _MOST_OUTPUT_CHARS
    return is_short and not _PLACEHOLDER.fullmatch(output)
