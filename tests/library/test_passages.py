"""A page is cut as a reader would cut it."""

import pytest

from docs_assistant.agents.docs import lookups
from docs_assistant.library.splitting.browsing import text_of
from docs_assistant.records.answer import Citation
from docs_assistant.text.strings import digest
from tests.support.library import answer_to
from tests.support.secrets import github_token

ROWS = [(f"queue_{n}", str(100 + n), str(900 + n)) for n in range(60)] + [("heron", "45", "70")]
TABLES = {
    "a.md": "# Limits\n\n| Queue | Soft | Hard |\n|---|---|---|\n"
    + "".join(f"| {' | '.join(row)} |\n" for row in ROWS),
    "a.html": "<h1>Limits</h1><table><tr><th>Queue<th>Soft<th>Hard"
    + "".join(f"\n<tr><td>{'<td>'.join(row)}" for row in ROWS),
    "list.rst": "Limits\n======\n\n.. list-table::\n   :header-rows: 1\n\n"
    + "".join(f"   * - {a}\n     - {b}\n     - {c}\n" for a, b, c in [("Queue", "Soft", "Hard"), *ROWS]),
    "simple.rst": "Limits\n======\n\n======== ==== ====\nQueue    Soft Hard\n======== ==== ====\n"
    + "".join(f"{a:8} {b:4} {c}\n" for a, b, c in ROWS)
    + "======== ==== ====\n",
}


@pytest.mark.parametrize("name", TABLES)
def test_every_piece_of_a_table_keeps_its_column_names(indexed, name):
    library = indexed({name: TABLES[name]})
    rows = [line for each in library.passages_of(name) for line in each.text.split("\n\n")]
    assert rows == [f"Queue: {a} | Soft: {b} | Hard: {c}" for a, b, c in ROWS]
    assert (
        "Queue: heron | Soft: 45 | Hard: 70" in answer_to(library, "what is the hard limit of heron").excerpts[0].text
    )


def test_an_empty_cell_shifts_no_column_and_a_cell_is_masked(indexed, home):
    token = github_token()
    library = indexed({"a.md": f"| Flag | Short | Use |\n|-|-|-|\n| `--all` | | Everything |\n| {token} | x | y |"})
    assert library.passages_of("a.md")[0].text.startswith("Flag: `--all` | Use: Everything")
    library.close()
    assert not any(token.encode() in path.read_bytes() for path in home.glob("cache/indexes/*"))


LISTS = {
    "help.md": "# Manual\n\n```console\n$ acme sync --help\nFlags:\n  -f, --force        overwrite newer files\n"
    "      --limit rate   cap the speed of uploads,\n                     in KiB/s\n```",
    "argparse.md": "# Manual\n\n```\nusage: acme sync [-h]\n\n  -f, --force\n        overwrite newer files\n"
    "  --limit rate\n        cap the speed of uploads,\n        in KiB/s\n```",
    "items.md": "# acme sync\n\n- `-f, --force`: overwrite newer files\n"
    "- `--limit rate`: cap the speed of uploads, in KiB/s",
    "terms.rst": "acme sync\n=========\n\n``-f, --force``\n    overwrite newer files\n\n"
    "``--limit rate``\n    cap the speed of uploads, in KiB/s\n",
}


@pytest.mark.parametrize("name", LISTS)
def test_an_option_is_a_passage_with_its_name_and_its_command(indexed, name):
    library = indexed({name: LISTS[name]})
    assert [each.name for each in library.passages_of(name) if each.name] == ["-f, --force", "--limit rate"]
    (excerpt,) = answer_to(library, "cap the speed of uploads").excerpts
    assert excerpt.text.replace("`", "").removeprefix("- ") == "--limit rate: cap the speed of uploads, in KiB/s"
    assert excerpt.label.endswith("acme sync")
    assert "--limit rate" in LISTS[name].split("\n")[excerpt.citation.line - 1]


def test_an_error_code_keeps_its_remedy(indexed):
    page = "# Errors\n\nE101: The lock is held.\n\n```sh\nacme unlock\n```\n\n"
    page += "E102: The disk is full.\n\n```sh\nacme prune\n```"
    texts = {each.name: each.text for each in indexed({"a.md": page}).passages_of("a.md")}
    assert texts == {
        "E101": "E101: The lock is held.\n\n```sh\nacme unlock\n```",
        "E102": "E102: The disk is full.\n\n```sh\nacme prune\n```",
    }


def test_a_command_that_goes_on_over_lines_is_no_list_of_options(indexed):
    code = "```sh\nacme sync \\\n  --force   now \\\n  --limit   5 \\\n  --quiet   yes\n```"
    assert [each.text for each in indexed({"a.md": code}).passages_of("a.md")] == [code]


def test_included_text_is_cited_by_its_own_file_and_line_and_can_be_read_to_its_end(indexed):
    part = "".join(f"## Step {n}\n\nTurn valve{n}. {'word ' * 80}\n\n" for n in range(40))
    library = indexed({"a.md": '# Plant\n\n--8<-- "_steps.md"\n\n## End\n\nThat is all.', "_steps.md": part})
    citation = answer_to(library, "valve37").citations[0]
    assert (citation.page, citation.line) == ("_steps.md", 37 * 4 + 3)

    first = lookups.read(library, "a.md", 1, None).as_result()
    assert first["continues_at_line"] == 7
    lines, line = [each["line"] for each in first["passages"]], first["included_text_continues"]["line"]
    while line:
        rest = lookups.read(library, first["included_text_continues"]["page"], line, None).as_result()
        lines, line = lines + [each["line"] for each in rest["passages"]], rest.get("continues_at_line")
    assert lines == [4 * n + 3 for n in range(40)]


def test_an_answer_that_release_1_stored_is_not_outdated_by_the_finer_cut(indexed, write):
    page = "# Flags\n\n| Flag | Use |\n|-|-|\n| `-q` | Quiet |\n| `-v` | Loud |"
    fingerprint = digest(*"Flag | Use `-q` | Quiet `-v` | Loud".split(), length=10)  # noqa: SIM905
    stored = Citation(page="a.md", line=3, heading="Flags", fingerprint=fingerprint)
    library = indexed({"a.md": page})
    assert library.is_unchanged(stored)
    write({"a.md": page.replace("Loud", "Verbose")})
    library.refresh()
    assert not library.is_unchanged(stored)


def test_an_entry_is_quoted_with_the_sentence_that_announces_it(indexed):
    warning = "Never use these in production, as they destroy data:"
    library = indexed({"a.md": f"# Store\n\n{warning}\n\n- `--wipe`: Reset the store.\n- `--nuke`: Remove every file."})
    assert answer_to(library, "reset the store").excerpts[0].text.startswith(f"{warning}\n\n- `--wipe`")
    assert text_of(library.passages_of("a.md")).count(warning) == 1


def test_included_code_is_found_by_its_introduction(indexed):
    page = "Hooks\n=====\n\nThe shutdown handler looks like this:\n\n.. literalinclude:: x.py\n"
    (excerpt,) = answer_to(indexed({"a.rst": page, "x.py": "def bye(): pass"}), "shutdown handler").excerpts
    assert (excerpt.citation.page, excerpt.text) == (
        "x.py",
        "The shutdown handler looks like this:\n\n```\ndef bye(): pass\n```",
    )


@pytest.mark.parametrize(("name", "mark", "gap"), [("a.md", "`", "\n"), ("a.rst", "``", "\n\n")])
def test_a_nested_entry_and_a_repeated_default_stay_with_their_owner(indexed, name, mark, gap):
    lines = [f"- `{hook}`: Runs then.{gap}  - `timeout`: Seconds.{gap}  - Default: 10" for hook in ("pre", "post")]
    found = indexed({name: gap.join(lines).replace("`", mark)}).passages_of(name)
    assert [(each.name, each.text.count("timeout"), each.text.count("Default: 10")) for each in found] == [
        ("pre", 1, 1),
        ("post", 1, 1),
    ]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("| GET | /v1/ping |\n|---|---|", "GET | /v1/ping"),
        (
            "| Act | Viewer |\n|-|-|\n| Delete | no |\n\n| Act | Guest |\n|-|-|\n| Delete | no |",
            "Act: Delete | Viewer: no\n\nAct: Delete | Guest: no",
        ),
        ("```text\n-rw-r--r--  1 root a\n-rwxr-xr-x  1 root b\n```",) * 2,
    ],
)
def test_nothing_is_lost_or_taken_for_an_option(indexed, page, text):
    assert [each.text for each in indexed({"a.md": page}).passages_of("a.md")] == [text]
