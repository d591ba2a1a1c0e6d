"""What the site's reader sees is what is read."""

import textwrap
import time
import timeit

import pytest

from docs_assistant.library.readers import inline_markup, reader_for
from docs_assistant.library.splitting import passages
from docs_assistant.library.versions import VersionMarkers


def blocks(text, name="a.md"):
    return [each for each in reader_for(name)(text).blocks if each.text]


def texts(text, name="a.md"):
    return [each.text for each in blocks(text, name)]


@pytest.mark.parametrize(
    "sentence",
    [
        "Set snake_case_name and _private to a*b*c, or 2 * 3 * 4.",
        "Return List<String> or Map<K, V> from __init__.",
        "Replace <placeholder>, <Name>, <your-token>, <host:port>, <table> and <user@host>.",
        "Read rows[0][1], grid[i][j] and [optional] flags.",
        "Test [[ -f x ]], then add [[tool.acme.source]].",
        "Compare a == b, or pin acme==1.0 and other==2.0.",
        "Both 2**8 and 2**16 fit, as does ${#items} or {...rest}.",
        "Keep `` `a` ``, `<b>*x*</b>`, `<!-- x -->` and `%% y %%`.",
        "Fill in %%NAME%% and %%PORT%%, or press ^C",
        "Match *.md and *.txt, docs/*.md or src/*.py.",
        "It is ~~not~~ AT&T's.",
    ],
)
def test_what_only_looks_like_markup_is_kept(sentence):
    assert texts(sentence) == [sentence]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Press un<b>do</b>, or re**do**.", "Press undo, or redo."),
        ("The <Badge/> flag is <Badge text='beta' /> now.", "The flag is beta now."),
        ("The flag\n<Badge />\nis new.", "The flag is new."),
        ('<Tooltip title="tip">Hover</Tooltip> to see it.', "Hover to see it."),
        ("See [the guide], [this][x] and [that][].\n\n[the guide]: g.md", "See the guide, this and that."),
        ('See [the *guide*]({{< relref "a b.md" >}}) now.', "See the guide now."),
        ("[![badge](b.svg)](ci) Built [a [b] c](u).", "Built a [b] c."),
        ("A &lt;b&gt; &amp; \\*c\\* &#8212; __Bold__ and **_both_**.", "A <b> & *c* — Bold and both."),
        ("Use <code>a&lt;b</code>,<br>up to 10<sup>6</sup>.", "Use `a<b`, up to 10^6."),
        ('Each {{< glossary_tooltip text="Pod" term_id="pod" >}} runs.', "Each Pod runs."),
        ("Write `{{</* note */>}}` or {{%/* tip */%}}.", "Write `{{< note >}}` or {{% tip %}}."),
        ("See [[Admin#Disks|disks]], [[Admin#Users]] and [[Plans]]. ^a-1", "See disks, Admin > Users and Plans."),
        ("Click ![[cog.png|20]] to ==save **all**==.", "Click to save all."),
        ("**注意：**先に保存。", "注意：先に保存。"),
        ("Call {{< highlight go >}}f(){{< /highlight >}} if <Setting name='on' />.", "Call `f()` if `on`."),
        ("export const a = {\n  b: 1,\n};\n\nShown. %% one\n\ntwo %% Too.", "Shown. Too."),
        ("::: acme.Client\n    options:\n      members: true\n\nShown.", "Shown."),
        ("Noted.[^why]\n\n[^why]: because", "Noted."),
    ],
)
def test_inline_markup_leaves_one_whole_sentence(written, shown):
    assert texts(written) == [shown]


def test_a_line_of_markdown_can_be_read_by_itself():
    assert inline_markup.inline("**Run** <Kbd>it</Kbd> with [`up`](u).") == "Run it with `up`."


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("<!--", "-->"),
        ("%%", "%%"),
        ("{/*", "*/}"),
        ("{% comment %}", "{% endcomment %}"),
        ("{{< comment >}}", "{{< /comment >}}"),
        ("{#", "#}"),
    ],
)
@pytest.mark.parametrize("hidden", [" secret ", " secret\nmore ", "\nsecret\n\n# secret\n```\nsecret\n"])
def test_comments_stay_hidden_wherever_they_begin(start, end, hidden):
    comment = start + hidden + end
    page = f"{comment}\n\nRun it {comment}\nnow.\n\nLast."
    assert texts(page) == ["Run it now.", "Last."]
    assert blocks(page)[-1].line == page.count("\n") + 1


def test_a_comment_s_marks_hide_nothing_in_code_or_when_spoken_of():
    page = (
        "Open with `<!--`.\n\nWrite %% for a percent sign.\n\n```\n<!-- kept -->\n```\n\nSo %% is one, as --> is not."
    )
    assert len(texts(page)) == 4
    assert "<!-- kept -->" in texts(page)


def test_indented_code_keeps_the_markup_that_it_shows():
    code = '<div>\n  <!-- a\n\n  b -->\n  <Card title="T" />\n</div>'
    assert texts("Write this:\n\n" + textwrap.indent(code, "    ")) == ["Write this:", code]


def test_each_item_of_a_list_in_html_stands_alone():
    assert texts("<ul>\n    <li>One\n    more</li>\n    <li><b>Two</b></li>\n</ul>") == ["- One more", "- Two"]


def test_a_tab_goes_on_past_a_comment_or_an_include():
    page = '=== "A"\n\n    <!-- x -->\n\n    --8<-- "b.md"\n\n    Last.\n\nOutside.'
    assert [each.kind for each in reader_for("a.md")(page).blocks] == ["tab", "include", "text", "tab", "text"]


def test_a_callout_gives_its_title_and_its_text():
    page = "> [!warning]- Data loss\n> Back up first.\n\n> [!NOTE]\n> It is slow.\n\n> [!tip] It wraps\n> here."
    assert texts(page) == ["Data loss", "Back up first.", "It is slow.", "It wraps here."]


@pytest.mark.parametrize("name", ["a.md", "a.mdx"])
@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (
            '<LinkCard\n  title="Quotas"\n\n  description="Up to > 5 jobs."\n  on={() => {}}\n/>',
            ["Quotas: Up to > 5 jobs."],
        ),
        ('<Card title="Quotas" icon="x">\n    Five jobs.\n</Card>', ["Quotas:", "Five jobs."]),
        ("<Steps><Step title={'Log in'}>Use SSO.</Step></Steps>", ["Log in:", "Use SSO."]),
        (
            '<ParamField query="limit"\n type="int" default={20} required>\n  Rows a page.\n</ParamField>',
            ["`limit` (int, default 20, required): Rows a page."],
        ),
        ('{{< figure src="a.png"\n  caption="The queue" >}}', ["The queue"]),
        ('{{% details summary="Why?" %}}\nFor speed.\n{{% /details %}}', ["Why?", "For speed."]),
        ('{% include note.html content="Mind the **gap**." %}', ["Mind the gap."]),
        ('<Tab title="Mac">Use brew.</Tab>', ["Mac", "Use brew."]),
        ('<div title="tooltip">\n    <p>Plain.</p>\n</div>', ["Plain."]),
    ],
)
def test_the_words_in_a_component_s_attributes_are_read(name, written, shown):
    assert texts(written, name) == shown
    assert "code" not in {each.kind for each in blocks(written, name)}


CODE = "# all of it\nacme up --tag <v> *.md *.txt"


@pytest.mark.parametrize(
    ("start", "end", "language"),
    [
        ('{{< tabpane >}}\n{{< tab header="A" lang="Bash" >}}', "{{< /tab >}}\n{{< /tabpane >}}", "bash"),
        ('{{< tabpane lang="sh" >}}\n  {{< tab "A" >}}', "{{< /tab >}}\n{{< /tabpane >}}", "sh"),
        ("{{< tabpane langEqualsHeader=true >}}\n{{< tab toml >}}", "{{< /tab >}}\n{{< /tabpane >}}", "toml"),
        ("{{< tabpane text=true >}}\n{{< tab text=false >}}", "{{< /tab >}}\n{{< /tabpane >}}", ""),
        ('{{< tab name="A" codelang="sh" >}}', "{{< /tab >}}", "sh"),
        ('{{< card code=true\n  header="A" lang="sh" >}}', "{{< /card >}}", "sh"),
        ('{{< highlight sh "linenos=table" >}}', "{{< / highlight >}}", "sh"),
        ("{% highlight sh %}", "{% endhighlight %}", "sh"),
        ("{{< code-toggle file=hugo >}}", "{{< /code-toggle >}}", ""),
        ('Run: <pre><code class="language-sh">', "</code></pre>", "sh"),
        ('<CodeBlock language="sh">{`', "`}</CodeBlock>", "sh"),
    ],
)
def test_code_in_a_shortcode_or_element_stays_code(start, end, language):
    found = blocks(f"{start}\n{CODE}\n{end}\n\n## Next")
    (code,) = (each for each in found if each.kind == "code")
    assert (code.text, code.language, code.line) == (CODE, language, start.count("\n") + 2)
    assert [each.text for each in found if each.kind == "heading"] == ["Next"]


def test_a_pane_of_text_and_a_tab_outside_any_pane_are_prose():
    tab = '{{< tab header="A" lang="en" >}}\nBe *quick*.\n{{< /tab >}}\n'
    page = "{{< tabpane text=true >}}\n" + tab + "{{< /tabpane >}}\n" + tab.replace(' lang="en"', "")
    assert [(each.kind, each.text) for each in blocks(page)] == [("tab", "A"), ("text", "Be quick.")] * 2


def test_code_shows_its_entities_and_escaped_shortcodes_as_the_site_does():
    page = "<pre><code>a &lt; <b>b</b>\n\n  c</code></pre>\n\n```\n{{</* note */>}}\n\\{{#include x}}\n```"
    assert texts(page) == ["a < b\n\n  c", "{{< note >}}\n{{#include x}}"]


@pytest.mark.parametrize(
    ("name", "written", "shown"),
    [
        (
            "a.html",
            "<p>Un<u>do</u> <var>n</var> <x-y>of</x-y> 10<sup>3</sup><img src=a> <button>Go</button>.",
            "Undo n of 10^3 Go.",
        ),
        ("a.html", "<table><tr><td><p>One.</p><p>Two.</p></td></tr></table>", "One. Two."),
        ("a.html", "<h2>In C#<a href=#c>#</a></h2>", "In C#"),
        ("a.rst", "Un\\ **do** :code:`List<String>` for H\\ :sub:`2`\\ O.", "Undo `List<String>` for H2O."),
        ("a.rst", ".. |c| unicode:: U+00A9 .. sign\n\nIt is |c| us.", "It is © us."),
        ("a.rst", ".. versionadded:: 2.0 See :ref:`this <x>`.", "Added in version 2.0. See this."),
    ],
)
def test_html_and_rst_leave_one_whole_sentence_too(name, written, shown):
    assert texts(written, name) == [shown]


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("a.md", "## Set up {#my-id}"),
        ("a.md", "## Set up {: .wide #my-id }"),
        ("a.md", "## Set up\n{: #my-id}"),
        ("a.mdx", "## Set up {/* #my-id */}"),
        ("a.mdx", "## Set up \\{#my-id}"),
        ("a.md", "(my-id)=\n## Set up"),
        ("a.md", '<a name="my-id"></a>\n\n## Set up'),
        ("a.md", '## <a id="my-id"></a>Set up'),
        ("a.md", '<h2 id="my-id">Set up</h2>'),
    ],
)
def test_a_heading_s_id_is_on_all_that_stands_under_it(name, heading):
    page = f"# Top\n\nFirst.\n\n{heading}\n\nSecond.\n\n### Deeper `{{#x}}`\n\nThird."
    found = passages.split(name, reader_for(name)(page), VersionMarkers("acme"))
    assert [each.blocks[0].anchor for each in found] == ["", "my-id", ""]
    assert found[1].heading == "Top > Set up"


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("a.html", '<h2 id="my-id">A</h2><h3>B</h3>'),
        ("a.html", '<section id="my-id"><span id="old"></span><h2>A</h2><p>x</p><h3>B</h3></section>'),
        ("a.html", '<a name="my-id"></a>\n<h2>A</h2><p id="p">x</p><h3>B</h3>'),
        ("a.rst", ".. _my_id:\n\nA\n=\n\n.. _other:\n\nText.\n\nB\n-"),
    ],
)
def test_html_and_rst_give_their_ids_too(name, page):
    assert [each.anchor for each in blocks(page, name) if each.kind == "heading"] == ["my-id", ""]


@pytest.mark.parametrize(
    "piece", ["[", "[[a", "*a ", "<!-- ", "<A b='", "{{< a ", "{% comment %}\n", "==a ", "<pre>\n", "`", "{{</* ", "-"]
)
def test_markup_that_is_never_closed_takes_time_in_step_with_its_length(piece):
    def seconds(count):
        """`timeit` turns off the garbage collector, whose one pass over all that pytest holds outlasts the work."""
        return min(timeit.repeat(lambda: blocks("x " + piece * count), timer=time.thread_time, number=1, repeat=2))

    assert seconds(4000) < 24 * max(seconds(500), 0.01)


def test_a_definition_list_in_html_gives_each_term_its_own_text():
    page = (
        '# Options\n\n<dl><dt id="a"><a href="#a"><code>--dry</code></a></dt><dd><p>Change nothing.</p>\n'
        "</dd><dt><code>--wet</code></dt><dd><p>Change it all.</p>\n</dd></dl>\n\nThat is all.\n"
    )
    found = [(each.line, each.text) for each in blocks(page)[1:]]
    assert found == [(3, "`--dry`: Change nothing."), (4, "`--wet`: Change it all."), (7, "That is all.")]
