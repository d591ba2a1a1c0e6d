"""What is said when the built-in model is sure, when it is not, and when the user wants to go on."""

import os

import pytest

from docs_assistant.library.indexes import upkeep
from docs_assistant.understanding.interpretation import GOING_ON, Situation
from docs_assistant.understanding.interpreter import Interpreter
from tests.support.providers import MODELS, Step

LONG = " ".join(f"Point {n} on rotating the signing key has several more words." for n in range(24))
EXAMPLE = "For example:\n\n```sh\nacme keys rotate --now\n```"
PAGES = {
    "keys.md": f"# Keys\n\n## Rotate the signing key\n\n{LONG}\n\n{EXAMPLE}\n\n"
    "### Afterwards\n\nTell the team.\n\n## Other\n\nNothing to see.",
    "linux.md": "# Linux\n\nClear the cache with `acme wipe`.",
    "mac.md": "# Mac\n\nClear the cache with `acme flush`.",
    "windows.md": "# Windows\n\nClear the cache with `acme purge`.",
}
UNSURE = "How do I clear the cache?"


@pytest.fixture
def pages(write, embeddings):
    os.environ["DOCS_ASSISTANT_PAGES"] = str(write(PAGES))


@pytest.mark.parametrize(
    ("version", "question", "wanted"),
    [
        (None, "how do i install docuctl", "pipx install docuctl"),
        ("1.x", "how do I deploy", "docuctl push"),
        ("2.x", "how do I roll back", "docuctl rollback --env"),
    ],
)
def test_the_bundled_pages_give_the_command(cli, embeddings, version, question, wanted):
    if version:
        cli.ask(f"I run {version}")
    turn = cli.ask(question)
    assert (turn.status, wanted in turn.answer, "renamed" in turn.answer) == ("answered", True, False)
    assert 0.5 <= turn["state"]["last_confidence"] <= 1


def test_the_users_command_comes_first_where_another_version_has_one_of_the_asked_name(cli, embeddings):
    """Its confidence lies at the threshold, so either status is right."""
    cli.ask("I run 1.x")
    turn = cli.ask("what is the rollback command")
    assert turn.status in ("answered", "uncertain")
    assert ("docuctl release revert" in turn.answer, "renamed" in turn.answer) == (True, False)
    assert cli.ask("thanks", "-c")["state"]["last_confidence"] is None


def test_an_unsure_answer_lists_its_candidates_and_is_no_gap(cli, write, embeddings):
    folder = write({f"os{n}.md": f"# System {n}\n\nClear the cache with `acme wipe{n}`." for n in range(9)})
    turn, shown = cli.ask(UNSURE, "--pages", folder), cli("ask", UNSURE, "--pages", folder).out
    assert (turn.reason, len(turn.sources)) == ("weak_match", 3)
    for number, source in enumerate(turn.sources, 1):
        assert f"**[{number}] {source['heading']}** ({source['page']}:3)\nClear the cache with" in shown
    assert cli.json("gaps") == []


@pytest.mark.parametrize("model", ["builtin", "gemini"])
def test_nothing_is_answered_from_a_part_of_the_folder(cli, write, monkeypatch, provider, model):
    monkeypatch.setattr(upkeep, "READING_SECONDS", 0)
    monkeypatch.setattr("docs_assistant.library.indexes.origins.start_detached", lambda *_: None)
    monkeypatch.setattr("docs_assistant.library.indexes.indexing._WRITE_EVERY_SECONDS", -1)
    flags = "--pages", write({f"p{n}.md": f"# P{n}\n\nSet `option{n}` to go faster." for n in range(60)})
    provider.script = [Step("Set `option57` (p57.md:3).")]
    turn = cli.ask("what does option57 do", *flags, "--model", MODELS.get(model, model))
    assert (turn.reason, turn.status, "option57" in turn.answer) == ("still_reading", "uncertain", True)
    assert cli.ask("how do I bake bread", *flags).reason == "still_reading"
    assert cli.json("gaps") == []
    cli("index", *flags)
    assert cli.ask("what does option57 do", *flags).reason == "good_match"


def test_more_goes_through_the_section_and_repeats_nothing(cli, pages):
    replies = [cli.ask("How do I rotate the signing key?")]
    while replies[-1].reason != "nothing_more":
        replies.append(cli.ask("more"))  # with no -c
        assert len(replies) < 12
    said = " ".join(each.answer for each in replies)
    assert [said.count(f"Point {n} ") for n in range(24)] == [1] * 24
    assert "Tell the team." in said
    assert len({each["session_id"] for each in replies}) == 1
    assert cli.json("gaps") == []


def test_an_example_is_the_sections_code_and_never_anothers(cli, pages):
    assert "acme keys rotate" not in cli("ask", "what is point 3 on the signing key").out
    assert EXAMPLE in cli.ask("show me an example").answer
    assert cli.ask("another example please").reason == "nothing_more"


def test_a_candidate_is_chosen_by_its_number(cli, pages):
    listed = [each["page"] for each in cli.ask(UNSURE).sources]
    chosen = cli.ask("the second one")
    assert (chosen.reason, chosen.sources[0]["page"]) == ("continued", listed[1])
    assert cli.ask("3").sources[0]["page"] == listed[2]


@pytest.mark.parametrize(
    "message",
    ["we are on 2", "I'm on 1", "2.1", "and in Go?", "more replicas", "example config", "code 2", "and in 2?"],
)
def test_a_message_with_a_subject_does_not_go_on(embeddings, message):
    meant = Interpreter(embeddings).interpret(message, Situation("acme", has_versions=True, follows_answer=True))
    assert not any(map(meant.has, GOING_ON))


def test_show_opens_the_whole_section_of_the_docs_that_were_asked(cli, write, db):
    assert "Ask a question first" in cli("show").refused()
    cli.ask("How do I rotate the signing key?", "--pages", write(PAGES))
    cli.ask("thanks")
    shown = cli("show").out
    assert shown.startswith(f"## keys.md:5  Keys > Rotate the signing key\n\n{LONG}\n\nFor example:")
    assert "Tell the team." in shown
    assert "Nothing to see" not in shown
    assert "from 1 to" in cli("show", "9").refused()
    write({"keys.md": "# Keys\n\nGone."})
    assert "no longer has" in cli("show").refused()


def test_show_takes_a_place(cli, write):
    code = "\n".join(f"line{n} = {n} + one + two\n" for n in range(60)).rstrip()
    flags = "--pages", write(PAGES | {"code.md": f"# Code\n\n```python\n{code}\n```"})
    assert cli("show", "code:50", *flags).out.endswith(f"```python\n{code}\n```\n")
    assert [each["text"] for each in cli.json("show", "keys.md:17", *flags)] == ["Nothing to see."]
    assert "Point 0" in cli("show", "keys", *flags).out
    assert "no page" in cli("show", "../secret.md", *flags).refused()


def test_more_gives_a_command_that_is_the_start_of_one_already_shown(cli, write):
    page = (
        f"# Migrate\n\nTo preview a migration:\n\n```sh\nacme migrate --plan\n```\n\n{LONG}\n\n```sh\nacme migrate\n```"
    )
    flags = "--pages", write({"a.md": page})
    replies = [cli.ask(message, *flags).answer for message in ("preview a migration", *["more"] * 7)]
    assert sum("```sh\nacme migrate\n```" in each for each in replies) == 1
