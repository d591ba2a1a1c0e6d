"""A real Ollama on loopback, with a real model. It is too small to answer well, so no test reads its words."""

import json
import os
import socket
import subprocess
from contextlib import suppress

import httpx
import pytest
from huggingface_hub import snapshot_download

from docs_assistant.agents.chat import patience
from saved_sessions.record import ROLLBACK
from tests.support.commands import eventually, sql

WEIGHTS, COMMIT = "HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac"
CHAT = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
# Offered tools, this one is shown nothing but a call, over and over, and so makes it again.
LOOPING = (
    "{{ if .Tools }}" + 'Call read_page {"page": "index"}\n' * 10 + "{{ else }}"
    "{{ range .Messages }}{{ if .ToolCalls }}Call {{ end }}{{ end }}<|im_start|>assistant\nThe answer is{{ end }}"
)
SHORT_REPLIES = 'PARAMETER num_thread 1\nPARAMETER seed 1\nPARAMETER stop "<|im_end|>"\nPARAMETER stop ". "\n'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its address and its log. `short` was trained, as far as it knows, for 2,048 tokens, and `looping` for 4,096."""
    if not (program := os.environ.get("DOCS_ASSISTANT_TEST_OLLAMA")):
        pytest.skip("no Ollama: set DOCS_ASSISTANT_TEST_OLLAMA to its program, or run `.ci/ollama scripts/test`")
    folder = tmp_path_factory.mktemp("ollama")
    weights, log = folder / "weights", folder / "log"
    snapshot_download(WEIGHTS, revision=COMMIT, allow_patterns=["*.json", "model.safetensors"], local_dir=weights)
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    own = {"OLLAMA_HOST": host, "OLLAMA_MODELS": str(folder / "models"), "OLLAMA_NO_CLOUD": "1", "HOME": str(folder)}

    def is_up():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://{host}", trust_env=False).is_success

    def create(name, context, template, more=""):
        config = json.loads((weights / "config.json").read_text())
        (weights / "config.json").write_text(json.dumps(config | {"max_position_embeddings": context}))
        (folder / "Modelfile").write_text(f'FROM {weights}\nTEMPLATE """{template}"""\n{SHORT_REPLIES}{more}')
        subprocess.run([program, "create", name], cwd=folder, env=os.environ | own, capture_output=True, check=True)

    with (
        log.open("w") as output,
        subprocess.Popen([program, "serve"], env=os.environ | own, stdout=output, stderr=output) as process,
    ):
        try:
            eventually(is_up)
            create("short", 2048, CHAT)
            create("looping", 4096, LOOPING, 'PARAMETER repeat_penalty 1\nPARAMETER stop """\n"""\n')
            yield f"http://{host}", log
        finally:
            process.terminate()


@pytest.fixture
def requests(server):
    """The statuses of this test's chat requests, from the server's log."""
    address, log = server
    os.environ.update(OLLAMA_API_BASE=address, DOCS_ASSISTANT_MODEL="ollama_chat/short")
    before = len(log.read_text())
    lines = lambda: [line for line in log.read_text()[before:].splitlines() if line.endswith('"/api/chat"')]  # noqa: E731
    return lambda: [int(line.split("|")[1]) for line in eventually(lines)]


def test_a_model_without_tools_is_waited_for_and_answers(cli, requests, monkeypatch):
    monkeypatch.setattr(patience, "FIRST_SIGN_SECONDS", 0.05)
    result = cli("ask", f"My shell is zsh. {ROLLBACK}", "--json")
    state = result.lines[0]["state"]
    assert (state["user:docuctl_version"], cli.facts(), requests()) == ("1.x", ["My shell is zsh"], [200])
    assert result.lines[0]["transcript"][-1]["text"].strip()
    assert "Still waiting for ollama_chat/short" in result.err
    assert "a context of 2,048 tokens; it cannot call tools" in cli("doctor").out


def test_thousands_of_digits_are_cut_to_the_context(cli, requests, home):
    result = cli("ask", "why?", stdin=f"{'1234567890' * 700}\nError: E210")
    assert (result.status, "too long for the context" in result.err, requests()) == (0, True, [200])
    events = [json.loads(data) for (data,) in sql(home / "assistant.db", "SELECT event_data FROM events")]
    (counted,) = [each["usage_metadata"]["prompt_token_count"] for each in events if "usage_metadata" in each]
    assert 1000 < counted <= 2048 - 512


def test_the_server_refuses_what_it_would_have_cut_silently(cli, requests, monkeypatch):
    monkeypatch.setattr("docs_assistant.agents.chat.shaping._TRUSTED", 4)
    assert "does not fit the context" in cli("ask", "why?", "--json", stdin="1234567890" * 700).refused(1)


def test_a_model_that_loops_is_asked_without_tools(cli, requests):
    turn = cli.ask("How do I list releases?", "--model", "ollama_chat/looping")
    assert (turn.calls, bool(turn.answer)) == (["read_page", "read_page"], True)
    assert eventually(lambda: requests()[2:]) == [200]


def test_setup_finds_tries_and_saves_it(cli, requests):
    del os.environ["DOCS_ASSISTANT_MODEL"]
    result = cli("setup", stdin="1\n")
    assert (result.status, "Saved ollama_chat/looping" in result.out) == (0, True), result.err
    assert "2. ollama_chat/short" in result.err
    assert "ollama pull absent" in cli("setup", "--model", "ollama_chat/absent").refused(1)


def test_a_server_that_is_too_slow_is_asked_once(cli, requests):
    os.environ["DOCS_ASSISTANT_TIMEOUT"] = "0.5"
    assert "DOCS_ASSISTANT_TIMEOUT" in cli("ask", "Wie melde ich mich an?", "--json").refused(1)
    assert len(requests()) == 1
