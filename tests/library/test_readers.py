import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from docutils.parsers.rst import directives, roles
from hypothesis import example, given
from hypothesis import strategies as st

from docs_assistant.library.readers import reader_for, rst
from docs_assistant.library.splitting import passages
from docs_assistant.library.splitting.units import units_of
from docs_assistant.library.versions import VersionMarkers
from docs_assistant.text.strings import decode


def read(name, text):
    return [
        (each.heading, each.line, each.text)
        for each in passages.split(name, reader_for(name)(text), VersionMarkers("acme"))
    ]


CASES = {
    "title in front matter": (
        "a.md",
        "---\ntitle: Set-up\n---\n\n## Linux\n\nRun it.",
        [("Set-up > Linux", 7, "Run it.")],
    ),
    "TOML front matter": ("a.md", '+++\ntitle = "Hugo"\n+++\nBody.', [("Hugo", 4, "Body.")]),
    "broken front matter": ("a.md", "---\ntitle: A: [b\n---\nBody.", [("A: [b", 4, "Body.")]),
    "unclosed front matter": ("a.md", "---\ntitle: Open\n\nBody.", [("Open", 4, "Body.")]),
    "escaped heading": ("a.md", "# max\\_size &amp; co {#id}\n\nBody.", [("max_size & co", 3, "Body.")]),
    "comment in a fence": ("a.md", "# T\n```sh\n# note\nls\n```", [("T", 3, "```sh\n# note\nls\n```")]),
    "admonition": (
        "a.md",
        "# T\n!!! note\n\n    Use `a <b>`.\n\n    ```\n    ls\n    ```",
        [("T", 4, "Use `a <b>`.\n\n```\nls\n```")],
    ),
    "MkDocs tabs": ("a.md", '# T\n=== "pip"\n\n    Install it.', [("T", 2, "pip:\n\nInstall it.")]),
    "table": ("a.md", "# T\n| Flag | Use |\n|-|-|\n| `-q` | Quiet |", [("T", 4, "Flag: `-q` | Use: Quiet")]),
    "links and emphasis": (
        "a.md",
        "# T\nSee **[the guide](g.md)**, <name> ![x](x.png)",
        [("T", 2, "See the guide, <name>")],
    ),
    "HTML comment": ("a.md", "# T\n<!--\nhidden\n\n# too\n-->\nShown.", [("T", 7, "Shown.")]),
    "MDX": (
        "a.mdx",
        "import Tabs from '@theme/Tabs';\n\n# T\n<Tabs>\n"
        "  <TabItem value='x' label='npm'>\n      Add it.\n  </TabItem>\n</Tabs>",
        [("T", 5, "npm:\n\nAdd it.")],
    ),
    "Docusaurus admonition": ("a.md", "# T\n:::tip\nGo slowly.\n:::", [("T", 3, "Go slowly.")]),
    "Hugo": (
        "a.md",
        "# T\n{{< note >}}\nMind it.\n{{< /note >}}\n{{< highlight sh >}}\n# c\n{{< /highlight >}}",
        [("T", 3, "Mind it.\n\n```sh\n# c\n```")],
    ),
    "MyST": (
        "a.md",
        "# T\n```{note}\nUse {option}`--fast <x>`.\n```\n```{toctree}\nb\n```",
        [("T", 3, "Use `--fast`.")],
    ),
    "Sphinx roles": (
        "a.rst",
        "T\n=\n\nRun :command:`acme up`, see :ref:`this <x>`.",
        [("T", 4, "Run `acme up`, see this.")],
    ),
    "Sphinx code": (
        "a.rst",
        "T\n=\n\n.. code-block:: sh\n   :caption: x\n\n   acme up",
        [("T", 7, "```sh\nacme up\n```")],
    ),
    "Sphinx option": ("a.rst", "T\n=\n\n.. option:: --fast\n\n   Skips checks.", [("T > --fast", 6, "Skips checks.")]),
    "unknown directive": ("a.rst", "T\n=\n\n.. fancy::\n\n   Still read.", [("T", 6, "Still read.")]),
    "two output formats": (
        "a.rst",
        "T\n=\n\n.. only:: html\n\n   Once.\n\n.. only:: latex\n\n   Once.",
        [("T", 6, "Once.")],
    ),
    "substitution": ("a.rst", ".. |p| replace:: acme\n\nT\n=\n\nUse |p|.", [("T", 6, "Use acme.")]),
    "HTML": (
        "a.html",
        "<nav>Menu</nav>\n<h1>T</h1>\n<h2>Run</h2>\n"
        "<p>Use <code>up</code>.</p><script>x()</script>\n<pre>a &lt;b&gt;</pre>",
        [("T > Run", 4, "Use `up`.\n\n```\na <b>\n```")],
    ),
    "HTML definitions": ("a.html", "<dl><dt>4</dt><dd><p>Lock held</p></dd></dl>", [("a", 1, "4: Lock held")]),
    "Hugo's version note": ("a.md", "{{< new-in 0.12.0 >}}", [("a", 1, "Added in version 0.12.0.")]),
    "plain text": (
        "a.txt",
        "Guide\n=====\n\nRun\nthis:\n\n    acme up",
        [("Guide", 4, "Run this:\n\n```\nacme up\n```")],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_dialect_gives_its_text_under_its_headings_at_its_line(case):
    name, text, expected = CASES[case]
    assert read(name, text) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_page_reads_the_same_however_it_was_saved(indexed, encoding):
    library = indexed({"A.MD": "# Café\r\n\r\nThe “résumé” flag costs 5 €.\r\n".encode(encoding)})
    (passage,) = library.passages_of("A.MD")
    assert (passage.heading, passage.line, passage.text) == ("Café", 3, "The “résumé” flag costs 5 €.")


@pytest.mark.parametrize("name", ["a.md", "a.html"])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("shift_jis", "ログは三十日間保存されます。"),
        ("gbk", "日志会保留三十天，之后自动删除。"),
        ("windows-1251", "Журналы хранятся тридцать дней."),
        ("euc-kr", "로그는 삼십 일 동안 보관됩니다."),
        ("windows-1252", "Não é necessário reiniciar após a atualização."),
        ("utf-8", "├── logs │ └── today → …"),
    ],
)
def test_a_page_in_another_script_is_read_in_its_own_encoding(indexed, name, encoding, text):
    page = f'<meta charset="{encoding}">\n<p>{text}</p>' if name.endswith("html") else f"{text}\n"
    assert [each.text for each in indexed({name: page.encode(encoding)}).passages_of(name)] == [text]


ENGLISH = (
    "The server reads its settings at start, and again whenever the file changes. Nothing else is needed.\n\n" * 30
)


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ((ENGLISH + "Обновите сертификат командой.").encode("cp1251"), "Обновите сертификат командой."),
        ((ENGLISH + "可以通过环境变量设置代理。").encode("gbk"), "可以通过环境变量设置代理。"),
        ((ENGLISH + "証明書を更新します。").encode("shift_jis"), "証明書を更新します。"),
        (
            b"Copyright \xa9\n\n" + "Run `up --région nord` — it’s “safe”.".encode(),
            "Run `up --région nord` — it’s “safe”.",
        ),
        (b"Stray \xff\n\n" + "ログは三十日間保存されます。".encode(), "ログは三十日間保存されます。"),
    ],
    ids=["cp1251", "gbk", "shift_jis", "a stray byte", "a stray byte in Japanese"],
)
def test_a_page_of_doubtful_encoding_is_read_rightly_or_skipped_by_name(indexed, data, text):
    library = indexed({"a.md": data})
    is_read = any(text in each.text for each in library.passages_of("a.md"))
    assert is_read != ("save it as UTF-8" in library.report().skipped.get("a.md", ""))


@given(st.text(st.sampled_from("abc 1.x\n`#+-~{}é’—→日本ü🎉│"), min_size=1))
@example('Declare it with <meta charset="iso-8859-1">, café.')
@example("1.x\n")
@example("a" * 300_000 + "é")
def test_valid_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    ("page", "line"),
    [
        ("a.md", '--8<-- "parts/x.inc"'),
        ("a.md", '{% include "parts/x.inc" %}'),
        ("a.md", '{{< readfile file="parts/x.inc" >}}'),
        ("a.md", "```{include} parts/x.inc\n```"),
        ("a.mdx", "import X from './parts/x.inc';\n\n<X />"),
        ("a.rst", ".. include:: parts/x.inc"),
        ("a.rst", ".. literalinclude:: /parts/x.inc"),
    ],
)
def test_includes_are_resolved_and_watched_but_only_inside_the_folder(indexed, write, page, line):
    write({"x.inc": "outsider"}, "parts")
    library = indexed({page: line, "parts/x.inc": "walrus", f"b{page}": line.replace("parts/", "../parts/")})
    assert [(hit.passage.host, hit.passage.page) for hit in library.search("walrus")] == [(page, "parts/x.inc")]
    assert not library.search("outsider")
    write({"parts/x.inc": "penguin"})
    library.refresh()
    assert library.search("penguin")
    assert not library.search("walrus")


def test_pages_that_include_each_other_are_read_once(indexed):
    library = indexed({"a.md": 'Alpha.\n\n--8<-- "b.md"', "b.md": 'Beta.\n\n--8<-- "a.md"'})
    assert [(each.page, each.text) for each in library.passages_of("a.md")] == [("a.md", "Alpha."), ("b.md", "Beta.")]


MARKUP = [
    "# ",
    "```",
    "\n",
    "\n\n",
    "    ",
    "!!! a",
    ":::",
    "---",
    "===",
    ".. a::",
    "`",
    "|",
    "<p>",
    "</a",
    "{{<",
    "[",
    "](",
    "* ",
    "::",
]


@pytest.mark.parametrize("name", ["a.md", "a.mdx", "a.rst", "a.html", "a.txt"])
@given(
    st.lists(
        st.sampled_from(MARKUP) | st.text(st.characters(categories=["L", "N", "P", "Zs"]), max_size=8), max_size=40
    )
)
def test_any_text_gives_passages_that_can_be_cited_and_quoted(name, pieces):
    text = "".join(pieces)
    for passage in passages.split(name, reader_for(name)(text), VersionMarkers("acme")):
        assert 1 <= passage.line <= text.count("\n") + 2
        assert units_of(passage)


def test_no_internal_label_enters_a_heading(indexed):
    library = indexed(
        {"a.rst": "Top\n===\n\n.. class:: wide-note\n\nSome text.", "b.md": "# B\n\n## Part ## {: #p }\n\nText."}
    )
    assert [each.heading for page in ("a.rst", "b.md") for each in library.passages_of(page)] == ["Top", "B > Part"]


def test_an_rst_page_that_is_still_being_parsed_holds_up_no_other(monkeypatch):
    has_begun, may_end = threading.Event(), threading.Event()
    originals = directives.directive, roles.role

    def slow_role(*_):
        has_begun.set()
        may_end.wait()
        return [], []

    monkeypatch.setattr(rst, "any_role", slow_role)
    with ThreadPoolExecutor(2) as pool:
        slow = pool.submit(read, "slow.rst", ":ref:`a`\n\n.. unheard-of::\n\n   Last.")
        try:
            assert has_begun.wait(10)
            assert pool.submit(read, "quick.rst", ".. note:: Quick.").result(10)[0][2] == "Quick."
        finally:
            may_end.set()
    assert slow.result()[0][2] == "Last."
    assert (directives.directive, roles.role) == originals
