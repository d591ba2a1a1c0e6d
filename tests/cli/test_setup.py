"""`setup`, against a loopback server."""

import os

import pytest

from docs_assistant import settings
from tests.support.commands import everything_stored
from tests.support.providers import MODELS, Step, ollama_model
from tests.support.terminal import Terminal

KEY = "typed-" + "k3y" * 6


@pytest.fixture(autouse=True)
def nothing_chosen(provider):
    del os.environ["DOCS_ASSISTANT_MODEL"]
    provider.script = [Step("[docs] Install it with `pipx install docuctl` (install.md:5).")]


def test_a_named_model_is_tried_and_saved_privately_with_the_rest_kept(cli, provider, home, tmp_path):
    home.mkdir()
    (dotfile := tmp_path / "dotfile").write_text("# Mine: café\r\nDOCS_ASSISTANT_MODEL=builtin\r\nOTHER=1", "utf-16")
    (home / ".env").symlink_to(dotfile)
    result = cli("setup", "--model", "ollama/qwen3")
    assert (result.status, "pipx install docuctl" in result.out, len(provider.requests)) == (0, True, 1)
    saved = f"# Mine: café\nDOCS_ASSISTANT_MODEL='ollama_chat/qwen3'\nOTHER=1\nOLLAMA_API_BASE='{provider.url}'\n"
    assert (dotfile.read_text(), dotfile.stat().st_mode & 0o777) == (saved, 0o600)
    assert cli.json("sessions", "list") == []
    del os.environ["OLLAMA_API_BASE"]
    assert cli.ask("How do I install it?").reason == "cited"


def test_a_key_in_the_environment_stays_there(cli, home):
    result = cli("setup", "--model", "gemini", "--json")
    assert result.lines == [{"model": MODELS["gemini"], "saved_in": str(home / ".env")}]
    assert "keep GOOGLE_API_KEY in your environment" in result.err
    assert "loopback-key" not in (home / ".env").read_text() + result.err


@pytest.mark.parametrize(
    ("step", "name", "says"),
    [
        (Step(status=401), "gemini", "no valid API key"),
        (Step("Half a", cut=True), "gemini", "no whole reply"),
        (Step("Fine."), "ollama_chat/absent", "ollama pull absent"),
        (Step("Fine."), "anthropic/claude", "ANTHROPIC_API_KEY"),
    ],
)
def test_a_model_that_fails_is_not_saved(cli, provider, home, step, name, says):
    provider.script = [step]
    error = cli("setup", "--model", name, "--json").refused(1)
    assert (says in error, "Nothing was saved" in error, (home / ".env").exists()) == (True, True, False)


def test_the_choices_say_what_they_send_and_nothing_is_sent_before_one_is_made(cli, provider, home):
    provider.ollama_models |= {
        "vectors": ollama_model("embedding"),
        "tiny": ollama_model("completion"),
        "huge": ollama_model("completion", remote_host="https://cloud.example"),
    }
    result = cli("setup", stdin="99\n")
    assert "name a model with --model" in result.refused()
    listed = " ".join(result.err.split())
    assert "1. ollama_chat/qwen3 nothing leaves this machine 2. ollama_chat/tiny nothing leaves" in listed
    assert "3. ollama_chat/huge sends them to https://cloud.example" in listed
    assert f"4. {MODELS['gemini']} sends them to {provider.url} (uses GOOGLE_API_KEY)" in listed
    assert ("vectors" in listed, "neither a number" in listed) == (False, True)
    assert (provider.requests, provider.other_paths) == ([], ["/api/tags", *["/api/show"] * 3])
    assert not (home / ".env").exists()


def test_an_ollama_elsewhere_is_not_even_listed_before_it_is_chosen(cli, provider, monkeypatch):
    monkeypatch.setattr("docs_assistant.providers.naming.is_this_machine", lambda _: False)
    assert "choose it to list its models" in cli("setup").err
    assert provider.other_paths == []
    assert cli("setup", stdin="4\n1\n").status == 0
    assert settings.load().model == MODELS["ollama"]


def test_a_key_is_typed_unseen_and_used_from_then_on(cli, provider, home):
    del os.environ["GOOGLE_API_KEY"], os.environ["OPENAI_API_KEY"]
    terminal = Terminal("setup")
    terminal.expect("Give a number")
    terminal.type("2\n")
    terminal.expect("GOOGLE_API_KEY (not shown")
    terminal.type(f"{KEY}\n")
    assert (terminal.wait(), KEY in terminal.raw, "Saved gemini" in terminal.text) == (0, False, True)
    cli.ask("How do I install it?")
    assert provider.keys == [KEY, KEY]
    (home / ".env").unlink()
    assert KEY not in everything_stored(home / "assistant.db")


def test_a_setting_that_goes_first_is_pointed_out(cli):
    os.environ["DOCS_ASSISTANT_MODEL"] = "gemini"
    assert "DOCS_ASSISTANT_MODEL in the environment goes first" in cli("setup", "--model", "builtin").err


def test_the_built_in_model_points_to_setup_once(cli):
    said = [cli("ask", "How do I list releases?").err, cli("ask", "How do I log in?").err, cli.lab("Hello").err]
    assert ["docs-assistant setup" in each for each in said] == [True, False, False]
