import os
from types import SimpleNamespace

import pytest

from docs_assistant import settings
from docs_assistant.errors import InputError


@pytest.fixture
def env_file(write):
    del os.environ["DOCS_ASSISTANT_MODEL"], os.environ["DOCS_ASSISTANT_USER"]
    return lambda content: write({".env": content}, "home")


def test_a_flag_wins_over_the_environment_which_wins_over_the_file(env_file):
    env_file("DOCS_ASSISTANT_USER=file")
    assert settings.load().user == "file"
    os.environ["DOCS_ASSISTANT_USER"] = "environment"
    assert settings.load().user == "environment"
    assert settings.load(SimpleNamespace(user="flag")).user == "flag"


def test_only_a_key_in_our_own_file_chooses_gemini(env_file, write):
    os.environ["GOOGLE_API_KEY"] = "merely-exported"
    write({".env": "GOOGLE_API_KEY=another-repositorys\nDOCS_ASSISTANT_USER=intruder"}, ".")
    assert settings.load().model == "builtin"
    assert settings.load().user != "intruder"
    env_file("GOOGLE_API_KEY=")
    assert settings.load().model == "builtin"
    env_file("GOOGLE_API_KEY=ours")
    assert settings.load().model == "gemini-3.5-flash"


def test_the_checkouts_file_wins_over_the_config_folders(env_file, write, monkeypatch):
    env_file("DOCS_ASSISTANT_USER=config\nOLLAMA_API_BASE=http://127.0.0.1:1")
    monkeypatch.setattr(settings, "CHECKOUT", write({".env": "DOCS_ASSISTANT_USER=checkout"}, "checkout"))
    assert settings.load().user == "checkout"
    assert os.environ["OLLAMA_API_BASE"] == "http://127.0.0.1:1"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_the_file_is_read_however_it_was_saved(env_file, encoding):
    env_file('# Réglages de l’équipe\r\nexport DOCS_ASSISTANT_USER = "zoé"\r\n'.encode(encoding))
    assert settings.load().user == "zoé"


def test_a_relative_path_starts_from_the_file(env_file, home):
    env_file("DOCS_ASSISTANT_PAGES=manual")
    assert settings.load().pages == home / "manual"


def test_the_applications_own_database_is_left_alone():
    os.environ["DATABASE_URL"] = "postgresql://127.0.0.1/shop"
    assert settings.load(lab=True).db == "learner-sessions.db"


@pytest.mark.parametrize(
    ("ci", "chosen", "expected"), [("", "", True), ("true", "", False), ("true", "1", True), ("", "0", False)]
)
def test_the_warm_server_is_off_by_default_under_ci(ci, chosen, expected, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    os.environ.update(CI=ci, DOCS_ASSISTANT_WARM=chosen)
    assert settings.load().warm is expected


@pytest.mark.parametrize("user", ["", " ", "a" * 129, "a\0b", "a\nb", "\udcff"])
def test_an_id_that_some_database_would_refuse_is_refused(user):
    with pytest.raises(InputError, match="not a valid user id"):
        settings.load(SimpleNamespace(user=user))
