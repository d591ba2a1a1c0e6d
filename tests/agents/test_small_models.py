"""Models that cannot call tools, will not, cannot stop, or have little room."""

import json
import re

import pytest

from docs_assistant.text.tokens import tokens, within
from saved_sessions.record import ROLLBACK
from tests.support.providers import MODELS, Step, ollama_model, texts_of

REVERT = "Run `docuctl release revert r41` (rollback.md:13)."
TOOL_NAMES = "search_docs|read_page|load_memory|set_docuctl_version|start_learning_session"


@pytest.fixture
def small(provider, monkeypatch, embeddings):
    provider.ollama_models["small"] = ollama_model("completion", context=8192)
    monkeypatch.setenv("DOCS_ASSISTANT_MODEL", "ollama_chat/small")
    return provider


def test_without_tools_it_answers_and_the_version_and_facts_are_saved(cli, small):
    small.script = [Step(REVERT)]
    turn = cli.ask(f"My shell is zsh. {ROLLBACK}")
    assert (turn.answer, turn.reason, turn.calls) == (REVERT, "cited", ["set_docuctl_version"])
    assert turn["state"]["user:docuctl_version"] == "1.x"
    (request,) = small.requests
    instruction, message = texts_of(request)
    assert ("tools" in request, re.search(TOOL_NAMES, instruction)) == (False, None)
    assert ("release revert" in message, "docuctl rollback --env" in message) == (True, False)
    small.script = [Step("Will do.")]
    assert cli.ask("Remember that my cluster is called atlas").status == "noted"
    assert sorted(cli.facts()) == ["My cluster is called atlas", "My shell is zsh"]


def test_without_tools_it_is_given_the_conversation_that_is_asked_about(cli, small):
    small.script = [Step(REVERT), Step("I said r41.")]
    cli.ask(ROLLBACK)
    turn = cli.ask("Which release did you tell me to revert production to earlier?")
    assert (turn.reason, REVERT in texts_of(small.requests[-1])[-1]) == ("from_memory", True)


def test_without_tools_the_journal_keeps_its_commands_and_the_tutor_teaches(cli, small):
    assert cli.ask("log: restarted the worker", "--agent", "journal").calls == ["log_operation"]
    assert small.requests == []
    cli.ask("teach me about logging in", "--agent", "tutor")
    instruction, message = texts_of(small.requests[0])
    assert ("docuctl login" in message, re.search(TOOL_NAMES, instruction)) == (True, None)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_provider_that_refuses_tools_is_asked_again_without(cli, provider, model, flags):
    refusal = Step(status=400, error="this model does not support tools")
    provider.script = lambda request: refusal if request.get("tools") else Step(f"[docs] {REVERT}")
    result = cli("ask", ROLLBACK, *flags)
    assert (result.status, REVERT in result.out, "[docs]" in result.out, len(provider.requests)) == (0, True, False, 2)
    assert {"key": "user:docuctl_version", "value": "1.x"}.items() <= next(
        each for each in cli.json("state", "show") if each["key"].startswith("user:")
    ).items()


def test_a_model_that_ignores_its_tools_loses_no_version_and_is_shown_once(cli, provider, model):
    provider.script = [Step(f"[docs] {REVERT}")]
    assert cli("ask", ROLLBACK).out.count("release revert") == 1
    assert cli.ask("Which version do I run?", "--model", "builtin").answer == "You told me that you run docuctl 1.x."
    assert len(provider.requests) == 1


@pytest.mark.parametrize(("varies", "requests"), [(False, 3), (True, 6)])
def test_a_model_that_loops_is_asked_once_more_without_tools(cli, provider, model, varies, requests):
    def script(request):
        query = f"migrations {len(provider.requests) if varies else ''}"
        return Step(call="search_docs", args={"query": query}) if request.get("tools") else Step(REVERT)

    provider.script = script
    turn = cli.ask(ROLLBACK)
    assert (turn.answer, turn["state"]["user:docuctl_version"], len(provider.requests)) == (REVERT, "1.x", requests)
    assert not re.search("functionCall|tool_calls", json.dumps(provider.requests[-1]))
    assert '<result of="search_docs">' in texts_of(provider.requests[-1])[-1]


def test_one_that_calls_tools_even_then_is_stopped(cli, provider):
    provider.script = [Step(call="rm_rf"), Step(call="read_page", args={"page": "../x"})]
    assert "without answering" in cli.lab("How do I deploy?", "--model", MODELS["gemini"]).refused(1)
    assert len(provider.requests) == 4


@pytest.mark.parametrize("context", [2048, 4096, 8192])
def test_every_request_fits_the_models_context(cli, small, context):
    small.ollama_models["small"] = ollama_model("completion", "tools", context=context)
    small.script = [Step("It drags on. " * 70)]
    cli.ask("Why is it slow? " + "It drags. " * 90)
    calls = [Step(call="read_page", args={"page": f"{name}.md"}) for name in ("deploy", "configuration", "errors")]
    small.script = [*calls * (context > 2048), Step("Fine.")]
    result = cli("ask", "-c", "why did the health check fail?", stdin=f"{'1234567890' * 700}\nError: E210")
    assert (result.status, "too long for the context" in result.err) == (0, True)
    for request in small.requests:
        size = tokens("".join(texts_of(request)) + json.dumps(request.get("tools", "")))
        assert size + request["options"]["num_predict"] < request["options"]["num_ctx"] == context
    assert all(each in "".join(texts_of(request)) for each in ("why did the health", "Error: E210", "<passage "))


def test_a_context_that_turns_out_shorter_gets_less(cli, provider, model):
    overflow = Step(status=400, error="This model's maximum context length is 2048 tokens")
    provider.script = lambda request: overflow if tokens("".join(texts_of(request))) > 1500 else Step(REVERT)
    turn = cli.ask(ROLLBACK)
    assert (turn.answer, turn.reason) == (REVERT, "cited")
    assert "release revert <release>" in texts_of(provider.requests[-1])[-1]


@pytest.mark.parametrize("text", ["1234567890" * 500, "如何回滚" * 900, "plain words " * 900, "a"])
@pytest.mark.parametrize("most", [1, 40, 700])
def test_any_text_can_be_cut_to_a_number_of_tokens(text, most):
    assert tokens(within(text, most)) <= max(most, 2)
    assert tokens("1234567890") == 10


@pytest.mark.parametrize(
    ("agent", "tool", "arguments", "expected"),
    [
        ("docs", "read_page", {"page": "rollback.md", "line": "21"}, "Database migrations"),
        ("docs", "search_docs", {"query": "roll back", "version": 1, "context": None}, "release revert"),
        ("journal", "log_operation", {"operation": "Drained", "details": None}, "Drained"),
        ("tutor", "set_learning_goals", {"goals": "deploy"}, "['deploy']"),
        ("tutor", "record_topic_completion", {"topic": "logs", "quiz_score": "85"}, "'quiz_score': 85,"),
        ("tutor", "record_topic_completion", {"topic": "logs", "quiz_score": "high"}, "quiz_score is 'high'"),
    ],
)
def test_an_argument_of_another_type_is_converted_or_refused(cli, provider, agent, tool, arguments, expected):
    provider.script = [Step(call=tool, args=arguments), Step("Done.")]
    assert expected in str(cli.ask("Hello", "--agent", agent, "--model", MODELS["gemini"]).result)
