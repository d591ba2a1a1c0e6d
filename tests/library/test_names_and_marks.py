"""What is in the docs is found, though ordinary search terms would lose it."""

from itertools import product

import pytest

from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.library.indexes.origins import Folder
from docs_assistant.library.library import Library
from docs_assistant.library.questions.query import Question
from tests.support.library import answer_to

SECTIONS = {
    "While": "Repeats a body until a test fails.",
    "The `with` statement": "Binds a resource, and releases it afterwards.",
    "`for` loops": "Visits every element of a sequence.",
    "if...else": "Picks one of two branches.",
    "Scoping by `as`": "Gives a value a local name.",
    "unless": "Skips a body when a test passes.",
    "`??=`": "Assigns only when the left side is null.",
    "`??`": "Gives the right side when the left is null.",
    "Arrows (=>)": "Makes a closure.",
    "`$?`": "The last exit status.",
    "C": "Link the static archive.",
    "C++": "Include the header, and catch its exceptions.",
    "C#": "Add the NuGet package.",
    "Input": "A text box.",
    "`@Input`": "Marks a field that the parent sets.",
    "`$ref`": "Points at another schema.",
    "ref": "A branch or a tag.",
    "`save`": "Stores a record, and gives false on failure.",
    "`save!`": "Stores a record, and raises on failure.",
    "`.env`": "Secrets for local runs.",
    "env": "Prints the variables.",
    "`-v`": "Prints more.",
    "`-V`": "Prints the release number.",
    "`--force`": "Overwrites one target.",
    "`--force-all`": "Forces every target: force is applied to all.",
}
PAGES = {
    "language.md": "# Language\n\n" + "".join(f"## {name}\n\n{text}\n\n" for name, text in SECTIONS.items()),
    "yaml.md": "---\naliases: [pangolin, /old/site/tapir/]\ndescription: How the walrus ledger is balanced\n"
    "tags:\n  - narwhal\nkeywords: ibex, marmot\n---\n# Accounts\n\nIt happens at midnight.",
    "toml.md": '+++\ntitle = "Audits"\ntags = ["gecko", "okapi"]\n+++\nThey are yearly.',
    "bare.md": "---\ntitle: Overview\ndescription: All about the capybara.\n---\n",
    "zh.md": "# 指南\n\n写入之前要拿到锁。\n\n## 其他\n\n每个键都有期限。",
    "ko.md": "# 안내\n\n먼저 키를 만드세요.",
    "hidden.md": "# Hidden\n\nThe re\xadcon\xadciler runs the tele\u200bport "
    "and the wea\u2060ther\u200bvane. 葛\U000e0100城",
    "ar.md": "# دليل\n\nالمُسْتَخْدِم يفتح الـــملف.",
    "he.md": "# מדריך\n\nשָׁלוֹם לכולם.",
    "hi.md": "# सूची\n\nयह किताब नई है।",
    "hi-other.md": "# दूसरा\n\nकुतुब कातिब तब कब।",
    "th.md": "# คู่มือ\n\nวิธีติดตั้งโปรแกรมบนเครื่อง",
}
FILLER = {
    f"guide/{thing}.md": f"# The {thing}\n\n"
    + "".join(
        f"## How to {verb} a {thing}\n\nWhile you work with the {thing}, {verb} it for each team. What does that do? "
        f"It may save input, or force a ref.\n\n"
        for verb in "start stop move copy rename inspect resize pause share lock export tag watch drain".split()  # noqa: SIM905
    )
    for thing in map(" ".join, product(("build", "mail", "cache", "log"), ("queue", "worker", "volume", "job")))
}


@pytest.fixture(scope="module", params=["tiny keyword", "tiny meaning", "large keyword", "large meaning"])
def library(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    for name, text in (PAGES | (FILLER if "large" in request.param else {})).items():
        (folder / "acme" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "acme" / name).write_text(text)
    model = request.getfixturevalue("embeddings") if "meaning" in request.param else Embeddings("off", folder)
    library = Library(Folder(folder / "acme", folder / "cache"), model)
    library.complete()
    yield library
    library.close()


def test_a_name_finds_the_section_of_that_name(library):
    names = {"The `with` statement": "with", "`for` loops": "for", "if...else": "else", "Arrows (=>)": "=>"}
    names = {each: each.strip("`") for each in SECTIONS} | names | {"Scoping by `as`": "as", "While": "while"}
    frames = ("{}", "How does {} work?", "What does {} do?", "What is {}?", "how do I use `{}` in acme")
    for (heading, name), frame in product(names.items(), frames):
        answer = answer_to(library, question := frame.format(name))
        assert [each.heading for each in answer.citations[:1]] == [f"Language > {heading.replace('`', '')}"], question


@pytest.mark.parametrize(
    ("question", "heading"),
    [
        ("How do I leave a while loop early?", "While"),
        ("can I nest the with statement", "The with statement"),
        ("Why would I write x ??= 1 here?", "??="),
        ("Which package is there for C#?", "C#"),
        ("Is there a library for C programs?", "C"),
        ("What does -V print?", "-V"),
        ("what happens to a record on failure with save!", "save!"),
        ("does save store a record on failure", "save"),
    ],
)
def test_a_name_is_heeded_in_a_longer_question(library, question, heading):
    assert library.search(question)[0].passage.heading == f"Language > {heading}"


@pytest.mark.parametrize(
    "question",
    [
        "How do I pause a job while it runs?",
        "What is the NuGet package for?",
        "Does it work with keyword arguments?",
        "what do I use for logs, if anything else ??",
    ],
)
def test_a_word_that_is_only_used_is_no_keyword(library, question):
    with library.evidence(Question(question)) as evidence:
        assert (evidence.query.mentions.terms, evidence.query.mentions.subjects) == ((), ())


def test_a_section_comes_before_a_table_row_of_the_same_name(indexed):
    table = "# Index\n\n| Keyword | Use |\n|---|---|\n| `where` | where clauses |\n| `as` | casts |"
    library = indexed({"index.md": table, "types/bounds.md": "# Bounds\n\n## Where clauses\n\nThey limit a type."})
    assert [each.passage.page for each in library.search("where")] == ["types/bounds.md", "index.md"]


def test_a_name_that_the_docs_lack_is_not_answered_by_its_lookalike(library):
    answer = answer_to(library, "What does --force-target do?")
    assert (answer.reason, answer.missing_words) == ("never_mentioned", ("--force-target",))


@pytest.mark.parametrize(
    ("page", "questions"),
    [
        ("yaml.md", ["pangolin", "tapir", "narwhal", "marmot", "How is the walrus ledger balanced?", "What is ibex?"]),
        ("bare.md", ["capybara"]),
        ("toml.md", ["gecko", "okapi"]),
        ("zh.md", ["锁", "键", "什么是锁？"]),
        ("ko.md", ["키"]),
        ("hidden.md", ["reconciler", "teleport", "vane", "recon\u200dciler", "reconciler\u200bteleport", "葛城"]),
        ("ar.md", ["المستخدم", "الملف", "يَفْتَح"]),
        ("he.md", ["שלום", "לְכֻולָּם"]),
        ("hi.md", ["किताब"]),
        ("th.md", ["ติดตั้ง"]),
    ],
)
def test_a_page_is_found_by_what_it_has(library, page, questions):
    for question in questions:
        assert library.search(question)[0].passage.page == page, question
        assert [each.page for each in answer_to(library, question).citations[:1]] == [page], question


def test_tags_are_not_quoted(library):
    assert [each.text for each in answer_to(library, "narwhal").excerpts] == ["It happens at midnight."]
