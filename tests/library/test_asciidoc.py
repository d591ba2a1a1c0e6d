import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docs_assistant.library.readers import reader_for
from docs_assistant.library.readers.document import AS_CODE, UnreadableError

read = reader_for("page.adoc")


def texts(source):
    return [block.text for block in read(source).blocks]


SENTENCES = {
    "Use *bold*, _slanted_, #marked# and un**believ**able text.": "Use bold, slanted, marked and unbelievable text.",
    "*_Both_* at [.underline]#once#.": "Both at once.",
    "Set max_body_size to 2 * 3 * 4 in C++ or C# and C++.": None,
    "Match `*.log` and `*.tmp`, or `__init__.py`.": None,
    "See issue #1 and #2, and https://example.org/a_b_/_c_.": None,
    "Write `+{name}+`, +*stars*+ or pass:[_this_].": "Write `{name}`, *stars* or _this_.",
    r"Keep \*these* and \{braces}, but {unknown} too.": "Keep *these* and {braces}, but {unknown} too.",
    'Read https://example.org[the site^] or link:a.pdf["one, two",window=_blank].': "Read the site or one, two.",
    "See xref:ops:backup.adoc#daily[daily backups] and <<keys,the keys>>.": "See daily backups and the keys.",
    "Ask {url-forum}/new[the forum].": "Ask the forum.",
    "Press kbd:[Ctrl+C], then menu:File[Save] image:disk.png[Disk] once.": "Press Ctrl+C, then File > Save once.",
    "A ((token))(((auth, token))) lasts a day.footnote:[Or less.]": "A token lasts a day. (Or less.)",
    'It says "`done`" &amp; stops{nbsp}there.': 'It says "done" & stops there.',
    "One line, +\nand the next.": "One line, and the next.",
    "WARNING: It cannot be undone.": "It cannot be undone.",
}


@pytest.mark.parametrize("source", SENTENCES)
def test_inline_markup_leaves_the_sentence(source):
    assert texts(source) == [SENTENCES[source] or source]


def test_titles_have_their_lines_levels_and_ids():
    source = "= {name} guide\nAda Byron <ada@example.org>\nv1.2, 2024\n:name: Acme\n\n[[keys]]\n== Keys\n\n"
    source += "[#daily.wide]\n=== Daily\n\nSee <<keys>>.\n\nOld style\n---------\n"
    assert [(each.line, each.level, each.text, each.anchor) for each in read(source).blocks] == [
        (1, 1, "Acme guide", ""),
        (7, 2, "Keys", "keys"),
        (10, 3, "Daily", "daily"),
        (12, 0, "See Keys.", ""),
        (14, 2, "Old style", ""),
    ]


def test_header_fields_are_front_matter():
    source = "= T\n:description: How to \\\n  *rotate* keys\n:keywords: keys, certs\n:page-aliases: old.adoc\n:toc:\n"
    expected = {"description": "How to rotate keys", "keywords": "keys, certs", "aliases": "old.adoc"}
    assert read(source).front_matter == expected


def test_attributes_hold_from_where_they_are_set():
    source = ":port: 80\n:url: host:{port}\n\nAt `{url}`.\n\n:port: 90\nNow {port}.\n\n:port!:\nNo {port}."
    assert texts(source) == ["At `host:80`.", "Now 90.", "No {port}."]


def test_comments_and_false_conditions_are_hidden():
    source = (
        ":cloud:\n:level: 10\n// gone\n////\ngone\n\n== Gone\n////\n[comment]\ngone\n\n"
        "ifdef::cloud,other[]\nOne\n// gone\nifndef::cloud[]\ngone\nendif::[]\nsentence.\nendif::[]\n\n"
        "ifdef::cloud+other[gone]\nifeval::[{level} > 9]\nTen.\nendif::[]\n"
    )
    assert texts(source) == ["One sentence.", "Ten."]


def test_listings_are_code_that_can_be_pasted():
    source = (
        ":v: 2\n.Install\n[source,sh]\n----\nget {v} # <1>\n// kept\nrun *it* <2>\n----\n<1> Fetches.\n<2> Runs.\n\n"
        '[source,yaml,subs="+attributes"]\n....\nv: {v}\n....\n\n  $ indented\n'
    )
    assert [(each.kind, each.line, each.language, each.text) for each in read(source).blocks] == [
        ("text", 2, "", "Install"),
        ("code", 5, "sh", "get {v} # (1)\n// kept\nrun *it*"),
        ("text", 9, "", "1. Fetches."),
        ("text", 10, "", "2. Runs."),
        ("code", 14, "yaml", "v: 2"),
        ("code", 17, "", "$ indented"),
    ]


def test_lists_nest_by_their_markers():
    source = ". Stop\nit.\n** Gently\n. Run:\n+\n----\ngo\n----\n+\nWait.\n\n. Start\n\nDone.\n\n. Again"
    assert [(each.level, each.text) for each in read(source).blocks] == [
        (1, "1. Stop it."),
        (2, "- Gently"),
        (1, "2. Run:"),
        (0, "go"),
        (1, "Wait."),
        (1, "3. Start"),
        (0, "Done."),
        (1, "1. Again"),
    ]


def test_a_term_stands_with_its_description():
    source = "`-q`::\n`--quiet`::\n\n  Says less.\n`--port`:: Where to listen.\n\nUse std::vector here."
    assert texts(source) == ["`-q`, `--quiet`: Says less.", "`--port`: Where to listen.", "Use std::vector here."]


def test_blocks_inside_an_admonition_are_read():
    blocks = read("[NOTE]\n====\nBack up first:\n\n[source,sh]\n----\nacme save\n----\n====").blocks
    assert [(each.kind, each.line, each.text) for each in blocks] == [
        ("text", 3, "Back up first:"),
        ("code", 7, "acme save"),
    ]


@pytest.mark.parametrize(
    "table",
    [
        "|===\n|Name |Use\n\n|`a`\n|Takes a\n\n|`b` |x \\| y\n|===",
        '[cols="1,2a",options="header"]\n|===\n|Name\n|Use\n|`a` a|Takes\na\n^|`b`\n|x \\| y\n|===',
        '[%header]\n,===\nName,Use\n`a`,Takes a\n`b`,"x | y"\n,===',
    ],
)
def test_rows_know_their_columns(table):
    _, *rows = read(table).blocks
    assert [row.cells for row in rows] == [("`a`", "Takes a"), ("`b`", "x | y")]
    assert {row.columns for row in rows} == {("Name", "Use")}
    assert all(row.cells[0] in table.split("\n")[row.line - 1] for row in rows)


def test_cells_that_span_keep_the_others_in_their_columns():
    blocks = read("[cols=3*]\n|===\n.2+|tall |b |c\n|e |f\n2+|wide |i\n|===").blocks
    assert [row.cells for row in blocks] == [("tall", "b", "c"), ("", "e", "f"), ("wide", "", "i")]


def test_includes_are_left_to_the_loader():
    source = ":dir: parts\n\ninclude::{dir}/a.adoc[tags=x;y]\n\n----\nfirst\ninclude::run.sh[lines=1..2]\n----"
    assert [(each.kind, each.line, each.text, each.language) for each in read(source).blocks] == [
        ("include", 3, "parts/a.adoc[tags=x;y]", ""),
        ("code", 6, "first", ""),
        ("include", 7, "run.sh[lines=1..2]", AS_CODE),
    ]


def test_attributes_that_repeat_each_other_are_refused():
    with pytest.raises(UnreadableError, match="repeat themselves"):
        read(":a: xxxxxxxx\n" + ":a: {a}{a}{a}{a}\n" * 30)


@pytest.mark.parametrize("mark", ["*a ", "`a ", "+a ", "link:a[", "<<a,", "((", '"`a ', "[a", "a::b ", "{a}"])
def test_unpaired_marks_take_little_time(mark):
    started = time.process_time()
    assert read("Go " + mark * 10_000).blocks
    assert time.process_time() - started < 5


PIECES = ["\n", "\n\n", " ", "a", "|", "|===", ",===", "----", "====", "--", "+", "* ", "::", "`", "[", "]", '"', "2+"]


@given(st.lists(st.sampled_from([*PIECES, ".2+", "ifdef::a[]", "endif::[]", "= ", "[cols=0]", "pass:", "++++"])))
def test_any_text_is_read_with_lines_inside_it(pieces):
    source = "".join(pieces)
    assert all(1 <= block.line <= source.count("\n") + 1 for block in read(source).blocks)
