"""Whose version a number is, and when the saved one changes."""

import pytest

from docs_assistant.understanding import syntax
from docs_assistant.understanding.interpretation import Intent, Situation
from docs_assistant.understanding.interpreter import Interpreter
from tests.support.providers import MODELS, Step

KEY = "user:docuctl_version"
VERSIONS = [("v2.9", "Old"), ("v3.0", "client")]


@pytest.fixture(scope="module")
def read(embeddings):
    interpreter = Interpreter(embeddings)
    return lambda message: interpreter.interpret(message, Situation("docuctl", True, ("1.x", "2.x")))


@pytest.mark.parametrize(
    ("message", "own", "asked_about"),
    [
        ("I'm on v1", "1", None),
        ("we run docuctl v1.9.3, how do I deploy", "1.9.3", None),
        ("Still on 1.4 unfortunately. How do I deploy?", "1.4", None),
        ("We upgraded from 1.4 to 2.1 last week", "2.1", None),
        ("We downgraded to 1.9 from 2.0", "1.9", None),
        ("I just moved off 1.x to 2.0", "2.0", None),
        ("I was on 1.x but now I'm on 2.x", "2.x", None),
        ("I'm not on 2.x yet, still 1.x", "1.x", None),
        ("I'm on 1.x, not 2.x", "1.x", None),
        ("The other team uses 2.x, we use 1.x", "1.x", None),
        ("I use python 2.7 and docuctl 1.x", "1.x", None),
        ("docuctl --version says 1.8.0", "1.8.0", None),
        ("As a 1.x user, how do I roll back?", "1.x", None),
        ("How do I roll back? I'm on 1.x btw", "1.x", None),
        ("switched to version two", "2", None),
        ("My colleague is on 2.x. How do I roll back?", None, None),
        ("Lee is on 2.x. How does he roll back?", None, "2.x"),
        ("If I were on 2.x, how would I roll back?", None, "2.x"),
        ("How did rollback work in 1.x?", None, "1.x"),
        ("We plan to move to 2.x next month", None, None),
        ("How do I upgrade from 1.x to 2.x?", None, None),
        ("I don't use 2.x", None, None),
        ("Our cluster is on 1.29", None, None),
        ("We run 1.29 on the cluster.", None, None),
        ("Our CI runs docuctl 1.4", "1.4", None),
        ("Our team hasn't left 1.x", "1.x", None),
        ("2.x, sorry I mean 1.x", "1.x", None),
        ("Just bumped from v1.8 to v2.1", "2.1", None),
        ("The blog post I read was for 1.x, but mine is 2.2. How do I roll back?", "2.2", None),
        ("my python version is 2.7", None, None),
        ("Our release is 2.5, how do I tag it", None, None),
        ("I set the timeout to 1.5 seconds", None, None),
    ],
)
def test_whose_version_a_message_names(read, message, own, asked_about):
    meant = read(message)
    assert (meant.text(Intent.VERSION_CLAIM), meant.text(Intent.VERSION_MENTION)) == (own, asked_about)


@pytest.mark.parametrize("text", ["9:01", "localhost:8080", "web:1.4", "10.0.1.4:22", "r41", "python3.11", "1.5s"])
def test_what_has_another_form_is_no_version(text):
    assert syntax.version_in(text, "docuctl") is None


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("Production broke at 9:01, how do I roll back?", "docuctl rollback"),
        ("The image is web:1.4, how do I roll back?", "docuctl rollback"),
        ("I cannot reach localhost:8080, how do I read logs?", "docuctl logs"),
        ("The deploy failed at 14:05, how do I read logs?", "docuctl logs"),
        ("We use Terraform 1.9. How do I roll back?", "docuctl rollback"),
        ("It stops at line 1 of the script. How do I roll back?", "docuctl rollback"),
        ("My colleague is on 1.x. How do I roll back?", "docuctl rollback"),
    ],
)
def test_other_numbers_leave_the_saved_version_alone(cli, embeddings, message, answer):
    cli.ask("I am on docuctl 2.x")
    turn = cli.ask(message)
    assert (turn["state"][KEY], answer in turn.answer) == ("2.x", True)


@pytest.mark.parametrize("model", ["builtin", MODELS["gemini"]])
def test_a_changed_version_is_announced(cli, provider, model):
    cli.ask("I am on docuctl 2.x")
    provider.script = [Step(call="set_docuctl_version", args={"version": "1.x"}), Step("See rollback.md:13.")]
    shown = cli("ask", "We are on docuctl 1.4 now. How do I roll back?", "--model", model).out
    assert shown.count("from 2.x to 1.x") == 1
    turn = cli.ask("I am on docuctl 2.1 now. How do I roll back?")
    assert "from 1.x to 2.x" in turn.answer
    assert len(turn.answer.split()) < 80
    assert "changed your" not in cli.ask("What did you tell me about rolling back?").answer


def test_a_chat_model_cannot_overwrite_the_version_on_a_guess(cli, provider):
    cli.ask("I am on docuctl 2.x")
    provider.script = [Step(call="set_docuctl_version", args={"version": "1.x"}), Step("Fine.")]
    turn = cli.ask("Production broke at 9:01, how do I roll back?", "--model", MODELS["gemini"])
    assert (turn["state"][KEY], "error" in turn.result) == ("2.x", True)


def test_an_unsure_claim_is_saved_only_after_a_yes(cli, embeddings, monkeypatch):
    cli.ask("I am on docuctl 2.x")
    with monkeypatch.context() as patch:
        patch.setattr("docs_assistant.agents.docs.policy.SURE", 1.01)
        asked = cli.ask("I am on docuctl 1.4")
    assert (asked.reason, asked["state"][KEY]) == ("version_unsure", "2.x")
    assert cli.ask("yes")["state"][KEY] == "1.x"


def test_latest_means_the_newest_release(cli, embeddings, write):
    files = {f"{name}/client.md": f"# Client\n\nCreate a client with `acme.{call}()`." for name, call in VERSIONS}
    pages = ("--pages", write(files))
    assert "3.0" in cli.ask("What is the latest version of acme?", *pages).answer
    assert cli.ask("How do I create a client?", *pages).reason == "version_matters"
    assert "acme.client()" in cli.ask("latest", *pages).answer
    cli.ask("I am on acme 2.9", *pages)
    turn = cli.ask("How do I create a client in the latest version?", *pages)
    assert ("acme.client()" in turn.answer, turn["state"]["user:acme_version"]) == (True, "2.9")


@pytest.mark.parametrize(
    "message",
    ["I run 1.x, my shell is zsh", "I work on payments. We run docuctl 1.8"],
)
def test_a_fact_beside_a_claim_does_not_keep_it_from_being_saved(cli, embeddings, message):
    assert cli.ask(message)["state"]["user:docuctl_version"] == "1.x"
    assert len(cli.facts()) == 1
