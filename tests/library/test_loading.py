"""What comes into a page from elsewhere: parts of other files, and the site's settings."""

import pytest

from docs_assistant.library.pages import include_paths
from docs_assistant.library.pages.loading import PageLoader
from docs_assistant.library.pages.selecting import Selection
from docs_assistant.library.readers.document import AS_CODE, Block
from docs_assistant.library.sites import site

SCRIPT = """\
zero
# --8<-- [start:mid]
one
# --8<-- [end:mid]
// ANCHOR: mid2
two
// ANCHOR_END: mid2
# tag::a[]
three
# end::a[]
// #region mid3
four
// #endregion
five
"""
PLAIN = "one\ntwo\nthree\nfour\nfive\n"


@pytest.fixture
def loaded(write):
    def loaded(page, text, files):
        loader = PageLoader(site.describe(write({page: text, **files})), page)
        return [each for each in loader.load().blocks if each.text]

    return loaded


def fenced(line):
    return f"```sh\n{line}\n```"


def sphinx(*options, name="literalinclude"):
    return "\n   ".join([f".. {name}:: x.sh", *options])


@pytest.mark.parametrize(
    ("page", "text", "file", "expected"),
    [
        ("a.md", fenced('--8<-- "x.sh:mid"'), SCRIPT, [(3, "one")]),
        ("a.md", fenced('--8<-- "x.sh:2:3"'), PLAIN, [(2, "two\nthree")]),
        ("a.md", fenced('--8<-- "x.sh:4"'), PLAIN, [(4, "four\nfive")]),
        ("a.md", fenced('--8<-- "x.sh::1,4:4"'), PLAIN, [(1, "one"), (4, "four")]),
        ("a.md", fenced('--8<-- "x.sh:-2"'), PLAIN, [(4, "four\nfive")]),
        ("a.md", fenced("--8<--\nx.sh:1:1\n; x.sh\nx.sh:5\n--8<--"), PLAIN, [(1, "one"), (5, "five")]),
        ("a.md", "--8<--\nx.sh:1:1\n\nx.sh:5\n--8<--", PLAIN, [(1, "one"), (5, "five")]),
        ("a.md", fenced("{!x.sh!lines=1 3-4}"), PLAIN, [(1, "one"), (3, "three\nfour")]),
        ("a.md", fenced("{!> x.sh [ln:2-3] !}"), PLAIN, [(2, "two\nthree")]),
        ("a.md", "{* x.sh ln[2:3] hl[2] *}", PLAIN, [(2, "two\nthree")]),
        ("a.md", fenced("{{#include x.sh:mid2}}"), SCRIPT, [(6, "two")]),
        ("a.md", fenced("{{#include x.sh:2}}"), PLAIN, [(2, "two")]),
        ("a.md", fenced("{{#rustdoc_include x.sh::2}}"), PLAIN, [(1, "one\ntwo")]),
        ("a.md", "{{#playground x.sh:4: editable}}", PLAIN, [(4, "four\nfive")]),
        ("a.md", "<<< @/x.sh#mid3{1 sh} [title]", SCRIPT, [(12, "four")]),
        ("a.md", "<<< @/x.sh{1,2}", PLAIN, [(1, PLAIN.strip())]),
        ("a.md", "<!--@include: ./x.sh{2,3}-->", PLAIN, [(2, "two\nthree")]),
        ("a.md", "```{literalinclude} x.sh\n:lines: 2,4-\n```", PLAIN, [(2, "two"), (4, "four\nfive")]),
        ("a.md", ':::{literalinclude} x.sh\n---\nstart-after: "four"\n---\n:::', PLAIN, [(5, "five")]),
        ("a.rst", sphinx(":start-after: two", ":end-before: five"), PLAIN, [(3, "three\nfour")]),
        ("a.rst", sphinx(":start-at: two", ":end-at: four", ":lines: 2-"), PLAIN, [(3, "three\nfour")]),
        ("a.rst", sphinx(":literal:", ":start-line: 1", ":end-line: -2", name="include"), PLAIN, [(2, "two\nthree")]),
        (
            "a.rst",
            sphinx(":pyobject: A.go"),
            "def go(): ...\nclass A:\n    @fast\n    def go(self): ...\n    x = 1",
            [(3, "@fast\ndef go(self): ...")],
        ),
        ("a.adoc", "----\ninclude::x.sh[tag=a]\n----", SCRIPT, [(9, "three")]),
        ("a.md", fenced('--8<-- "x.sh:absent"'), SCRIPT, []),
        ("a.md", fenced("{{#include x.sh:mid2x}}"), SCRIPT, []),
        ("a.md", "<<< @/x.sh#absent", SCRIPT, []),
        ("a.rst", sphinx(":start-after: absent"), PLAIN, []),
        ("a.rst", sphinx(":end-before: absent"), PLAIN, []),
        ("a.rst", sphinx(":pyobject: absent"), PLAIN, []),
        ("a.rst", sphinx(":lines: 9-"), PLAIN, []),
    ],
)
def test_an_include_gives_only_its_part_at_its_true_lines(loaded, page, text, file, expected):
    found = loaded(page, text, {"x.sh": file})
    assert [(each.line, each.text) for each in found] == expected
    assert all((each.kind, each.source) == ("code", "x.sh") for each in found)


PROSE = """\
# Other

Before.

<!-- --8<-- [start:mid] --><!-- begin -->
## Middle

Wanted. ^para
<!-- --8<-- [end:mid] --><!-- stop -->

## Last

After.
"""


@pytest.mark.parametrize(
    "text",
    [
        '--8<-- "parts/x.md:mid"',
        '{%\n  include-markdown "parts/x.md"\n  start="<!-- begin -->"\n  end="<!-- stop -->"\n%}',
        "```{include} parts/x.md\n:start-after: begin\n:end-before: <!-- stop\n```",
        "<!--@include: parts/x.md#middle-->",
        "![[x#Middle]]",
        "![[x#^para]]",
    ],
)
def test_a_part_of_a_page_is_read_as_prose(loaded, text):
    found = loaded("a.md", text, {"parts/x.md": PROSE})
    assert [(each.source, each.line, each.text) for each in found if each.kind == "text"] == [
        ("parts/x.md", 8, "Wanted.")
    ]


def test_an_include_among_other_code_leaves_that_code_and_hides_inner_markers(loaded):
    file = "// ANCHOR: all\na\n// ANCHOR: b\nb\n// ANCHOR_END: b\n\nc\n// ANCHOR_END: all\nd"
    first, inner, last = loaded("a.md", fenced("cd x\n{{#include x.rs:all}}\nexit"), {"x.rs": file})
    assert [(each.source, each.line, each.text) for each in (first, last)] == [("", 2, "cd x"), ("", 4, "exit")]
    assert (inner.text.split(), inner.language) == (["a", "b", "c"], "sh")
    assert inner.line + inner.text.split("\n").index("c") == 7


def test_a_template_s_own_include_stays_in_the_example(loaded):
    example = '<body>\n{% include "x.html" %}'
    assert [each.text for each in loaded("a.md", fenced(example), {"x.html": "Other."})] == [example]


def test_a_page_hides_its_own_markers_and_may_include_a_part_of_itself(loaded):
    page = '--8<-- [start:a]\nTwice.\n--8<-- [end:a]\n\n--8<-- "a.md:a"'
    assert [each.text for each in loaded("a.md", page, {})] == ["Twice.", "Twice."]


@pytest.mark.parametrize("text", ["Run this:\n\n" + fenced("{{#include ../x.sh:a}}"), 'Run this:\n\n--8<-- "../x.sh"'])
def test_code_from_outside_the_folder_is_named_and_not_read(loaded, write, text):
    write({"x.sh": "// ANCHOR: a\noutsider"}, ".")
    assert [each.text for each in loaded("a.md", text, {})] == [
        "Run this:",
        "(Not shown: `../x.sh` is not part of these docs.)",
    ]


def test_a_parameter_has_the_page_s_value_or_the_site_s_and_follows_a_change(indexed, write):
    write({"hugo.toml": '[params]\nminNode = 22\nname = "site"', "config/_default/params.yaml": "cli:\n  v: 1.10"})
    page = (
        '+++\n[params]\nname = "page"\n+++\n'
        'Node {{% param minnode %}} for {{< param "name" >}} on {{< param os >}}.\n\n'
        + fenced("get {{< param cli.v >}}")
    )
    library = indexed({"a.md": page}, folder="acme/content")
    assert library.passages_of("a.md")[0].text == "Node 22 for page on [os].\n\n" + fenced("get 1.10")
    write({"hugo.toml": '[params]\nminNode = "24"\nos = "BSD"'})
    library.refresh()
    assert library.passages_of("a.md")[0].text.startswith("Node 24 for page on BSD.")


@pytest.mark.parametrize(
    ("settings", "text", "shown"),
    [
        ({"_config.yml": "v: 3"}, "Is {{ site.v }}, {% raw %}{{ site.v }}{% endraw %}.", "Is 3, {{ site.v }}."),
        ({"mkdocs.yml": "plugins: [macros]\nextra: {v: 3}"}, "Is {{ v }}, {{ w }}.", "Is 3, {{ w }}."),
        ({"mkdocs.yml": "extra: {v: 3}"}, "Is {{ v }}.", "Is {{ v }}."),
    ],
)
def test_variables_are_filled_in_where_the_generator_does_so(loaded, settings, text, shown):
    assert [each.text for each in loaded("a.md", text, settings)] == [shown]


def test_drafts_are_left_out_by_name(indexed):
    library = indexed(
        {
            "a.md": "---\ndraft: true\n---\nWalrus.",
            "b.md": "+++\ndraft = true # for now\n+++\nWalrus.",
            "c.md": "---\npublished: false\n---\nWalrus.",
            "d.md": "---\ndraft: false\n---\nWalrus.",
        }
    )
    assert library.report().skipped == dict.fromkeys(["a.md", "b.md", "c.md"], "a draft")
    assert [hit.passage.page for hit in library.search("walrus")] == ["d.md"]


TAGGED = "zero\n# tag::a[]\none\n# tag::b[]\ntwo\n# end::b[]\n# end::a[]\n# tag::c[]\nthree\n# end::c[]"


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ("tag=b", [5]),
        ("tags=b;c", [5, 9]),
        ("tags=a;!b", [3]),
        ("tags=!a", [1, 9]),
        ("tags=*", [3, 5, 9]),
        ("tags=**;!*", [1]),
        ("tag=absent", []),
        ('lines="1..3,9..-1",indent=0', [1, 3, 9]),
        ("lines=1;5..", [1, 5, 9]),
        ("", [1, 3, 5, 9]),
    ],
)
def test_asciidoc_s_attributes_select_tags_and_lines(attributes, expected):
    selection = Selection.of(Block("include", 1, f"x.sh[{attributes}]", language=AS_CODE))
    assert (selection.target, [number for number, _ in selection.lines_of(TAGGED)]) == ("x.sh", expected)


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("partial$x.adoc", ["modules/ROOT/partials/x.adoc"]),
        ("admin:example$a/x.sh", ["modules/admin/examples/a/x.sh"]),
        ("example$../../../../x.sh", []),
    ],
)
def test_antora_s_targets_are_found_by_module_and_family(tmp_path, target, expected):
    found = include_paths.candidates(target, tmp_path / "modules/ROOT/pages/deep", tmp_path)
    assert found == [tmp_path / each for each in expected]
