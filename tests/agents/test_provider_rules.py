"""What each provider asks of its clients, and what its errors mean."""

import os
import sys
import time
from email.utils import formatdate

import pytest

from docs_assistant.agents.chat import patience
from tests.support.providers import MODELS, Step, ollama_model

QUESTION, ANSWER = "How do I list releases?", "Run `docuctl releases` (releases.md:5)."
GEMINI = ("--model", MODELS["gemini"])


def retry_info(delay):
    return {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay}


@pytest.mark.parametrize(
    ("name", "temperature", "thinking", "cap"),
    [
        ("gemini-3.5-flash", None, "low", 4096),
        ("gemini-flash-latest", None, "low", 4096),
        ("gemini-2.5-flash", 0.2, 512, 4096),
        ("gemini-2.0-flash", 0.2, None, 1024),
    ],
)
def test_each_gemini_gets_the_settings_that_suit_it(cli, provider, name, temperature, thinking, cap):
    cli.ask(QUESTION, "--model", name)
    sent = provider.requests[0]["generationConfig"]
    assert (sent.get("temperature"), sent["maxOutputTokens"]) == (temperature, cap)
    assert str(list(sent.get("thinkingConfig", {None: None}).values())).lower() == str([thinking]).lower()


@pytest.mark.parametrize(
    ("about", "think", "cap", "context"),
    [
        (ollama_model("completion", "tools", context=8192), False, 1024, 8192),
        (ollama_model("completion", "tools", parameters="top_k  20\nnum_ctx    6000"), False, 1024, 6000),
        (ollama_model("completion", "tools", "thinking"), False, 4096, 16384),
        (ollama_model("completion", "tools", "thinking", architecture="gptoss"), "low", 4096, 16384),
    ],
)
def test_each_ollama_model_gets_the_options_that_suit_it(cli, provider, about, think, cap, context):
    provider.ollama_models["own"] = about
    cli.ask(QUESTION, "--model", "ollama_chat/own")
    (sent,) = provider.requests
    assert (sent["think"], sent["truncate"]) == (think, False)
    assert sent["options"] == {"temperature": 0.2, "num_predict": cap, "num_ctx": context}


@pytest.mark.parametrize("name", ["openai/gpt-5-mini", "openai/served-here"])
def test_other_models_that_may_think_get_room(cli, provider, name):
    cli.ask(QUESTION, "--model", name)
    assert provider.requests[0]["max_completion_tokens"] == 4096


def test_overload_is_retried(cli, provider, model):
    provider.script = [Step(status=429, error="slow down"), Step(status=503, error="busy"), Step(ANSWER)]
    assert cli.ask(QUESTION).answer == ANSWER


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_short_delay_is_waited_for(cli, provider, model, flags):
    asked = {"details": [retry_info("0.7s")]} if model == "gemini" else {"headers": {"Retry-After": "0.7"}}
    steps, times = [Step(status=429, error="slow down", **asked), Step(ANSWER)], []
    provider.script = lambda _: times.append(time.monotonic()) or steps.pop(0)
    result = cli("ask", QUESTION, *flags)
    assert (ANSWER in result.out, "asks for 1 second" in result.err) == (True, True)
    assert times[1] - times[0] >= 0.7


def test_a_long_delay_is_named(cli, provider, model):
    asked = {"details": [retry_info("600s")]} if model == "gemini" else {"headers": {"Retry-After": "600"}}
    provider.script = [Step(status=429, error="slow down", **asked)]
    assert "Try again in 10 minutes" in cli.lab(QUESTION).refused(1)
    assert len(provider.requests) == 1


def test_a_delay_may_be_a_date_and_a_daily_quota_is_not_waited_for(cli, provider):
    provider.script = [Step(status=429, headers={"Retry-After": formatdate(time.time() + 3 * 3600, usegmt=True)})]
    assert "Try again in 3 hours" in cli.lab(QUESTION, *GEMINI).refused(1)
    quota = {"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}]}
    provider.script = [Step(status=429, error="You exceeded your quota", details=[quota, retry_info("2s")])]
    assert "daily quota" in cli.lab(QUESTION, *GEMINI).refused(1)
    assert len(provider.requests) == 2


@pytest.mark.parametrize(
    ("status", "error", "says", "tries"),
    [
        (401, "Invalid API key: loopback-key", "_API_KEY in .env", 1),
        (400, "API key not valid. Please pass a valid API key.", "_API_KEY in .env", 1),
        (403, "This API key may not be used from your region", "may not be used from your region", 1),
        (404, "model 'qwen3' not found", "was not found", 1),
        (429, "quota", "rate limit", 3),
        (500, "it broke for loopback-key", "it broke for ***", 3),
        (504, "gateway", "did not answer in time", 1),
        (400, "the input length exceeds the context length", "does not fit the context", 4),
        (400, "The input token count (9) exceeds the maximum number of tokens allowed (8).", "does not fit", 4),
    ],
)
def test_a_failure_is_one_line_that_names_the_fix(cli, provider, model, status, error, says, tries):
    provider.script = [Step(status=status, error=error)]
    assert says in cli.lab(QUESTION).refused(1)
    assert len(provider.requests) == tries
    assert cli.json("sessions", "list", "--db", "learner-sessions.db")[0]["status"] == "failed"


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_silent_provider_is_asked_once(cli, provider, model, flags):
    os.environ["DOCS_ASSISTANT_TIMEOUT"] = "1"
    provider.script = [Step(ANSWER, delay=8)]
    result = cli("ask", QUESTION, *flags)
    assert (result.status, "DOCS_ASSISTANT_TIMEOUT" in result.err, len(provider.requests)) == (1, True, 1)


def test_a_slow_provider_is_waited_for_with_a_sign_of_life(cli, provider, model, monkeypatch):
    monkeypatch.setattr(patience, "FIRST_SIGN_SECONDS", 0.05)
    provider.script = [Step(ANSWER, delay=0.5)]
    result = cli("ask", QUESTION, "--json")
    assert (result.lines[0]["state"]["last_answer"], "Still waiting for" in result.err) == (ANSWER, True)


def doctor(cli, *flags):
    result = cli("doctor", *flags)
    return result.out.partition("What leaves this machine")[2]


@pytest.mark.parametrize(
    ("location", "host"),
    [("europe-west4", "europe-west4-aiplatform"), ("global", "aiplatform"), ("eu", "aiplatform.eu.rep")],
)
def test_doctor_knows_vertex(cli, tmp_path, location, host):
    (login := tmp_path / "login.json").write_text("{}")
    os.environ.update(GOOGLE_GENAI_USE_VERTEXAI="TRUE", GOOGLE_CLOUD_PROJECT="p", GOOGLE_CLOUD_LOCATION=location)
    os.environ["GOOGLE_APPLICATION_CREDENTIALS"] = str(login)
    said = doctor(cli, *GEMINI)
    assert (f"https://{host}.googleapis.com" in said, "API key" in said, "ok    provider" in said) == (
        True,
        False,
        True,
    )
    login.unlink()
    assert "FAULT provider    GOOGLE_APPLICATION_CREDENTIALS" in doctor(cli, *GEMINI)


def test_vertex_is_asked_where_doctor_says(cli, provider):
    os.environ.update(GOOGLE_GENAI_USE_ENTERPRISE="1", GOOGLE_VERTEX_BASE_URL=provider.url, NO_GCE_CHECK="true")
    os.environ["GOOGLE_GEMINI_BASE_URL"] = f"{provider.url}/elsewhere"
    assert f"to {provider.url}, on this machine" in doctor(cli, *GEMINI)
    provider.script = [Step(ANSWER)]
    assert cli.ask(QUESTION, *GEMINI).answer == ANSWER


@pytest.mark.parametrize(
    ("about", "says"),
    [
        (ollama_model("completion", context=8192), "8,192 tokens; it cannot call tools"),
        (ollama_model("embedding"), "FAULT provider    ollama_chat/own only makes embeddings"),
        (ollama_model("completion", remote_host="https://cloud.example"), "to https://cloud.example, by way of"),
    ],
)
def test_doctor_says_what_an_ollama_model_is(cli, provider, about, says):
    provider.ollama_models["own"] = about
    assert says in doctor(cli, "--model", "ollama_chat/own")
    assert provider.requests == []


def test_memory_bank_names_its_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.adk.dependencies._agentplatform", None)
    uri = "agentengine://projects/p/locations/l/reasoningEngines/1"
    assert "`scripts/setup vertex`" in cli.lab(QUESTION, "--memory", uri).refused()
