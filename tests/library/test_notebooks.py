import json

import pytest

from docs_assistant.library.readers.document import UnreadableError
from docs_assistant.library.splitting import browsing
from tests.library.format_files import document_of, line_with, passages_of


def cell(kind, source, *outputs, tags=()):
    lines = source.splitlines(keepends=True)
    return {"cell_type": kind, "metadata": {"tags": tags}, "outputs": outputs, "source": lines}


def printed(text, name="stdout"):
    return {"output_type": "stream", "name": name, "text": text.splitlines(keepends=True)}


def notebook(*cells, indent=1):
    metadata = {"kernelspec": {"language": "R"}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}, indent=indent)


TOUR = [
    cell("markdown", '# Tour 🚀\n\nLoad the "data" **first**.'),
    cell("code", "rows <- load()\ncount(rows)", printed("\x1b[1m42 rows\x1b[0m\n")),
    cell("markdown", "## Saving\nThen save."),
]
TEXTS = ["Tour 🚀", 'Load the "data" first.', "rows <- load()\ncount(rows)", "42 rows", "Saving", "Then save."]


def test_blocks_stand_at_their_lines_in_the_file(tmp_path):
    text = notebook(*TOUR)
    blocks = document_of(tmp_path / "tour.ipynb", text).blocks
    assert [block.text for block in blocks] == TEXTS
    starts = ["# Tour", "Load the", "rows <-", "42 rows", "## Saving", "Then save"]
    assert [block.line for block in blocks] == [line_with(text, start) for start in starts]
    assert [block.language for block in blocks if block.kind == "code"] == ["r", "text"]


def test_a_line_of_code_is_found_though_its_output_stands_above_it(tmp_path):
    text = notebook(*TOUR)
    found = browsing.at_line(passages_of(tmp_path / "tour.ipynb", text), "tour.ipynb", line_with(text, "count(rows)"))
    assert "count(rows)" in found.text


@pytest.mark.parametrize("as_strings", [False, True])
def test_on_one_line_the_blocks_are_still_in_order(tmp_path, as_strings):
    cells = [each | {"source": "".join(each["source"])} for each in TOUR] if as_strings else TOUR
    blocks = document_of(tmp_path / "tour.ipynb", notebook(*cells, indent=None)).blocks
    assert [(block.line, block.text) for block in blocks] == list(zip([1, 3, 4, 6, 7, 8], TEXTS, strict=True))


def test_images_noise_and_removed_cells_are_left_out(tmp_path):
    picture = {"output_type": "display_data", "data": {"image/png": "QUJD" * 2**21, "text/plain": ["a plot"]}}
    handle = {"output_type": "execute_result", "data": {"text/plain": ["<Axes at 0x1>"]}}
    noise = [picture, handle, printed("step\n" * 40), printed("careful", "stderr")]
    text = notebook(cell("code", "plot()", *noise), cell("code", "setup()", tags=["remove-cell"]), cell("raw", "\\tex"))
    assert [block.text for block in document_of(tmp_path / "plots.ipynb", text).blocks] == ["plot()"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{\n"cells": [\n<<<<<<< HEAD', "not valid JSON at line 3"),
        ('{"worksheets": []}', "save it again"),
        ("", "JSON"),
    ],
)
def test_what_is_no_notebook_says_why(tmp_path, text, reason):
    with pytest.raises(UnreadableError, match=reason):
        document_of(tmp_path / "bad.ipynb", text)
