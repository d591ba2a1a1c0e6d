"""Inputs that once took for ever, each in a process with a cap on its memory and its processor time."""

import os
import resource
import threading

import pytest

from benchmarks.gaps import fill
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.library.indexes import indexing
from docs_assistant.library.indexes.origins import Folder
from docs_assistant.library.library import Library
from docs_assistant.text.strings import MAX_MESSAGE_BYTES
from tests.support.commands import Processes, finish

ALIASES = "a0: &a0 [x, x, x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 8}x]\n" for n in range(1, 30))


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))

    os.environ["DOCS_ASSISTANT_EMBEDDINGS"] = "off"
    return finish(Processes().start(*map(str, arguments), "--json", preexec_fn=cap)).lines


def test_pages_that_stand_for_gigabytes_are_skipped_by_name(write):
    including = '--8<-- "big.inc"\n\n' * 200
    pages = {
        "aliases.md": f"---\n{ALIASES}version: *a29\n---\n# A",
        "nested.md": f"---\ntitle: {'[' * 500}x{']' * 500}\n---\n# B",
        "includes.md": f"# C\n\n{including}",
        "indirect.md": '# D\n\n--8<-- "many.inc"',
        "many.inc": including,
        "big.inc": "Some words of a page.\n\n" * 45_000,
        "fine.md": "---\nbase: &name Widgets\ntitle: *name\n---\nFine.",
    }
    (report,) = capped("index", "--pages", write(pages))
    assert report["skipped"].keys() == {"aliases.md", "nested.md", "includes.md", "indirect.md"}
    assert capped("search", "widgets", "--pages", write({}))[0]["page"] == "fine.md"


@pytest.fixture
def slow_library(write, home, monkeypatch):
    """With a page whose parser ends only when the test does."""
    ended, read_page, begun = threading.Event(), indexing._read_page, []

    def read(site, record, *others):
        begun.append(record.path)
        return ended.wait() if record.path == "a.rst" else read_page(site, record, *others)

    monkeypatch.setattr(indexing, "_read_page", read)
    monkeypatch.setattr("docs_assistant.library.indexes.origins.start_detached", lambda *_: None)
    library = Library(
        Folder(write({"a.rst": "Slow.", "b.md": "# Keys\n\nRotate them."}), home), Embeddings("off", home)
    )
    yield library, begun
    ended.set()


def test_a_slow_page_holds_up_one_question_briefly_and_no_other(slow_library):
    library, begun = slow_library
    for _ in range(3):
        library.refresh("how do I rotate keys")
    assert (begun, library.is_partly_read) == (["a.rst", "b.md"], True)
    assert library.search("rotate")[0].passage.page == "b.md"


def test_index_gives_up_on_it_by_name(slow_library, monkeypatch):
    monkeypatch.setattr(indexing, "MOST_PAGE_SECONDS", 3)
    library, _ = slow_library
    library.complete()
    assert (library.report().pages, list(library.report().skipped)) == (1, ["a.rst"])


def test_gaps_among_many_questions(home):
    home.mkdir()
    fill(str(home / "assistant.db"), 20_000)
    assert sum(each["count"] for each in capped("gaps")) == 20_000


@pytest.mark.parametrize("line", [b"plain log line\n", "caf\xe9 cr\xe8me br\xfbl\xe9e\n".encode("latin-1")])
def test_piped_text_may_fill_its_limit(tmp_path, line):
    for size, status in ((MAX_MESSAGE_BYTES, 0), (MAX_MESSAGE_BYTES + 1, 2)):
        (tmp_path / "log").write_bytes((line * (size // len(line) + 1))[: size - 1] + b".")
        with open(tmp_path / "log") as log:
            result = finish(Processes().start("ask", "why?", "--json", stdin=log))
        assert result.status == status, result.err
    assert "piped input is over" in result.refused()


def test_a_source_file_may_be_shown_in_many_small_parts(indexed):
    shown = "".join(f".. literalinclude:: app.py\n   :lines: {n}-{n + 1}\n\n" for n in range(1, 60, 2))
    library = indexed({"a.rst": f"Tour\n====\n\n{shown}", "app.py": "print('one of many lines')\n" * 7000})
    assert (library.report().pages, library.report().skipped) == (1, {})
