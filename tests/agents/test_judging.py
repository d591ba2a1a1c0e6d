"""The status, the sources and the gaps that come of a chat model's reply."""

import os

import pytest

from docs_assistant.agents.docs import labels, verifying
from tests.support.commands import Turn
from tests.support.providers import MODELS, Step

QUESTION, ANSWER = "How do I list releases?", "Run `docuctl releases` (releases.md:5)."
HEROKU = "How do I deploy docuctl to Heroku?"


@pytest.fixture
def replying(cli, provider, embeddings):
    os.environ["DOCS_ASSISTANT_MODEL"] = MODELS["gemini"]

    def replying(message, reply, *flags):
        provider.script = [Step(reply)]
        return cli.ask(message, *flags)

    return replying


@pytest.mark.parametrize(
    ("message", "reply", "reason", "page", "is_gap"),
    [
        (QUESTION, f"[docs] {ANSWER}", "cited", "releases.md", False),
        (QUESTION, f"[docs] If you can't find it: {ANSWER}", "cited", "releases.md", False),
        (QUESTION, "[docs] Run `docuctl releases`.", "uncited", "releases.md", False),
        (QUESTION, "[docs] Ask a colleague.", "ungrounded", "releases.md", False),
        (QUESTION, f"**[Partly]** {ANSWER} There is no filter.", "partly_declined", "releases.md", True),
        (HEROKU, "[missing] Dazu steht nichts da.", "declined", None, True),
        (HEROKU, "Nothing on that. [missing]", "declined", None, True),
        ("How do I bake bread?", "[unrelated] I only know docuctl.", "off_topic", None, False),
        ("How do I change it?", "[unclear] Change what?", "unclear", None, False),
        ("How do I roll back?", "[version] Tell me what you run.", "version_matters", None, False),
        ("what can you do?", "[chat] I answer from the docs.", "small_talk", None, False),
        ("thanks, that was great", "[missing] Nothing on that.", "small_talk", None, False),
        ("What is my name?", "[missing] The docs do not say.", "not_remembered", None, False),
        ("Which version am I on?", "[unknown] You have not said.", "no_version_saved", None, False),
        # With no label
        (QUESTION, f"{ANSWER} If you can't find one, it was never deployed.", "cited", "releases.md", False),
        (QUESTION, "Run `docuctl releases`.", "uncited", "releases.md", False),
        (HEROKU, "Just deploy.", "ungrounded", "deploy.md", True),
        (HEROKU, "Not in the docs: Heroku.", "declined", None, True),
        ("I use zsh. It fails with exit 7", "Not in the docs: that exit status.", "declined", None, True),
        ("How do I roll back?", "Which version do you run, 1.x or 2.x?", "version_matters", None, False),
        ("My name is Pat.", "Hello, Pat.", "statement", None, False),
        ("good morning!", "Fine, thanks!", "small_talk", None, False),
        ("What did you tell me?", "I found nothing.", "not_remembered", None, False),
    ],
)
def test_a_reply_gets_its_reason_and_only_the_docs_lack_makes_a_gap(
    cli, replying, message, reply, reason, page, is_gap
):
    turn = replying(message, reply)
    assert (turn.reason, next((each["page"] for each in turn.sources), None)) == (reason, page)
    assert bool(cli.json("gaps")) == is_gap
    assert "[" not in turn.answer + turn["transcript"][-1]["text"]


@pytest.mark.parametrize("label", ["", "[memory] "])
def test_a_reply_from_a_fact_is_answered(cli, replying, label):
    cli("memory", "add", "I use nushell")
    turn = replying("do I use nushell?", f"{label}Yes, you use nushell.")
    assert (turn.status, turn.sources, cli.json("gaps")) == ("answered", [], [])


def test_a_question_that_waited_for_the_version_is_answered(replying):
    replying("How do I roll back?", "[version] Which version?")
    turn = replying("1.4", "Use `docuctl release revert <release>` (rollback.md:13).", "-c")
    assert (turn.reason, turn["state"]["user:docuctl_version"]) == ("cited", "1.x")


def test_the_sources_are_what_is_cited_and_the_closest_stand_apart(cli, provider, replying):
    turn = replying(QUESTION, "[docs] See (releases.md:5-7, 11) and old-releases.md:5.")
    assert ([each["line"] for each in turn.sources], turn.unverified) == ([5, 10], ["old-releases.md:5"])
    provider.script = [Step("Ask a colleague.")]
    shown = cli("ask", QUESTION).out
    assert ("Source" in shown, "cites nothing. The closest in the docs:\n  [1] releases.md:5" in shown) == (False, True)


@pytest.mark.parametrize(
    "reply", ["[docs] Use `a` (b.md:1) now.", "[a link](b) and more words", " `[chat]`: Hello to you", "x"]
)
@pytest.mark.parametrize("size", [1, 3, 50])
def test_a_label_is_never_streamed(reply, size):
    stream = labels.Stream()
    shown = "".join(stream.visible(reply[at : at + size]) for at in range(0, len(reply), size))
    assert shown == labels.split(reply)[1]


def test_what_the_docs_lack_is_named(cli, provider, replying):
    invented = "Run `docuctl undo --env production --force`, with DOCUCTL_UNDO=1 and `health_timeout` or `undo_depth`."
    provider.script = [Step(invented), Step(ANSWER)]
    result = cli("ask", "How do I roll back?", "--json")
    assert Turn(result.lines[0]).unverified == ["--force", "docuctl undo", "DOCUCTL_UNDO", "undo_depth"]
    assert "Not in the docs, so check before use: `--force`, `docuctl undo`" in result.err
    assert cli.ask(QUESTION, "-c").unverified == []


@pytest.mark.parametrize(
    ("reply", "invented"),
    [
        ("`acme push billing --env eu`", []),
        ("`acme backup ~/work`", []),
        ("```sh\n$ acme release revert r9\n```", []),
        ("```sh\nacme release undo -f && acme push x\n```", ["acme release undo", "-f"]),
        ("Just run acme rewind --env eu.", ["acme rewind"]),
        ("Add `--en` or --mine.", ["--en"]),
        ("Set `ACME_HOME=YOUR_FOLDER`, `$ACME_CACHE` or `acme push <MY_SERVICE>`.", ["ACME_CACHE"]),
        ("Set `tool.acme.max-jobs`, `maxJobs` or `retries = 3` in `acme.toml`.", ["maxJobs", "retries"]),
        ("```yaml\nmine:\n  max-jobs: 2\n  min_jobs: 1\n```", ["min_jobs"]),
        ("`acme push my-app`, where `my-app` is yours.", []),
    ],
)
def test_the_users_own_values_are_no_inventions(reply, invented):
    docs = "`acme push <service> --env production`, `acme -r repo backup /srv`, `acme release revert <release>`"
    docs += " ACME_HOME [tool.acme] max-jobs = 4"
    assert verifying.unverified(reply, docs, "push billing with --mine", "acme", lambda _: False) == invented
