"""Every test gets a scratch home and working folder, and can reach no real model."""

import asyncio
import inspect
import io
import os
import signal
import sys
import traceback
import uuid
from contextlib import chdir, closing, redirect_stderr, redirect_stdout, suppress

import pytest
from hypothesis import settings as hypothesis

from docs_assistant import notices, settings
from docs_assistant.cli import launch
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.inference.network import Network
from docs_assistant.library.indexes.origins import Folder
from docs_assistant.library.library import Library
from docs_assistant.warm import control
from tests.support.commands import ROOT, Processes, Result, Shell, finish, sql
from tests.support.providers import MODELS, Provider
from tests.support.team import Server, Team
from tests.support.warm import WISHES, ready_server

hypothesis.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=80)
hypothesis.load_profile("quick")
settings.quiet_libraries()
# A background job starts with SIGINT ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if inspect.iscoroutinefunction(pyfuncitem.obj):
        asyncio.run(
            pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in inspect.signature(pyfuncitem.obj).parameters})
        )
        return True
    return None


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    before = dict(os.environ)
    for name in before:
        is_a_providers = name.endswith("_API_KEY") or name.startswith(("GOOGLE_", "OLLAMA_", "OPENAI_"))
        if is_a_providers or (name.startswith("DOCS_ASSISTANT_") and "_TEST_" not in name):
            del os.environ[name]
    chosen = {"HOME": tmp_path / "home", "MODEL": "builtin", "WARM": 0, "USER": "dana"}
    os.environ.update({f"DOCS_ASSISTANT_{name}": str(value) for name, value in chosen.items()})
    monkeypatch.setattr(settings, "CHECKOUT", None)  # a developer's own .env
    notices.reset()
    notices.logger.setLevel("WARNING")
    with chdir(tmp_path):
        yield tmp_path / "home"
    os.environ.clear()
    os.environ.update(before)


@pytest.fixture(autouse=True)
def nothing_is_embedded_on_the_event_loop(monkeypatch):
    """Every test holds the code to this, since a server's other requests would wait meanwhile."""
    run_model, callers = Network.run, []

    def watched(self, *given, **options):
        with suppress(RuntimeError):  # raised where no loop runs
            asyncio.get_running_loop()
            callers.append("".join(traceback.format_stack(limit=8)))
        return run_model(self, *given, **options)

    monkeypatch.setattr(Network, "run", watched)
    yield
    assert not callers, callers[0]


@pytest.fixture(scope="session")
def embeddings(tmp_path_factory):
    model = Embeddings(settings.DEFAULT_EMBEDDINGS, tmp_path_factory.mktemp("cache"))
    if not model.encoder():
        pytest.skip(model.problem)
    return model


@pytest.fixture
def large_sets():
    """The evaluation data that docs/benchmarks.md describes. It is not in this repository."""
    if not (folder := os.environ.get("DOCS_ASSISTANT_TEST_DATA")):
        pytest.skip("no large evaluation sets: set DOCS_ASSISTANT_TEST_DATA to their folder")
    return ROOT / folder


@pytest.fixture
def write(tmp_path):
    def write(files, folder="acme"):
        for name, content in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / folder

    return write


@pytest.fixture
def indexed(write, home):
    """Write pages, and get their indexed library."""

    def indexed(files, embeddings=None, folder="acme"):
        library = Library(Folder(write(files, folder), home / "cache"), embeddings or Embeddings("off", home))
        library.refresh()
        return library

    return indexed


class InProcess(Shell):
    def run(self, program, arguments, stdin):
        notices.reset()
        out, err = io.StringIO(), io.StringIO()
        with (
            open("stdin.txt", "w+") as piped,
            redirect_stdout(out),
            redirect_stderr(err),
            pytest.MonkeyPatch.context() as patch,
        ):
            piped.write(stdin or "")
            piped.seek(0)
            patch.setattr(sys, "stdin", piped)
            status = launch.run_here(program, arguments)
        os.unlink("stdin.txt")
        return Result(status, out.getvalue(), err.getvalue())


@pytest.fixture
def cli():
    """The commands, run in this process for speed. tests/cli/test_processes.py runs real ones."""
    return InProcess()


@pytest.fixture
def provider():
    server = Provider()
    os.environ.update(server.environment)
    yield server
    server.close()


@pytest.fixture(params=MODELS)
def model(request, provider, monkeypatch):
    """Each of the three protocols in turn, as the configured model."""
    monkeypatch.setattr("docs_assistant.agents.chat.patience.FIRST_RETRY_SECONDS", 0.01)
    os.environ["DOCS_ASSISTANT_MODEL"] = MODELS[request.param]
    return request.param


@pytest.fixture
def postgres():
    """A new database on the test server."""
    if not (server := os.environ.get("DOCS_ASSISTANT_TEST_POSTGRES")):
        pytest.skip("no PostgreSQL server: set DOCS_ASSISTANT_TEST_POSTGRES, or run `.ci/postgres scripts/test`")
    name = f"test_{uuid.uuid4().hex}"
    sql(server, f"CREATE DATABASE {name}")
    yield f"{server.rpartition('/')[0]}/{name}"
    sql(server, f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_without_pgvector(postgres):
    """As a role that may not add extensions."""
    name = postgres.rpartition("/")[2]
    sql(postgres, f"CREATE ROLE {name} LOGIN PASSWORD '{name}'; GRANT ALL ON SCHEMA public TO {name}")
    return f"postgresql://{name}:{name}@{postgres.rpartition('@')[2]}"


@pytest.fixture
def server(postgres):
    """For making roles. No user is named, so that a role can be the user."""
    del os.environ["DOCS_ASSISTANT_USER"]
    with closing(Server(postgres)) as made:
        yield made


@pytest.fixture
def team(server, cli):
    server.sql("CREATE EXTENSION vector")
    return Team(server, cli)


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path):
    """The conformance suite is every test that asks for this. The commands use it by default."""
    os.environ["DOCS_ASSISTANT_DB"] = (
        str(tmp_path / "a.db") if request.param == "sqlite" else request.getfixturevalue(request.param)
    )
    return os.environ["DOCS_ASSISTANT_DB"]


@pytest.fixture(scope="module")
def warm_homes(tmp_path_factory):
    """One server of each mode for a whole file of tests. Each test still has a database of its own."""
    homes = {
        mode: {"DOCS_ASSISTANT_HOME": str(tmp_path_factory.mktemp(mode)), "DOCS_ASSISTANT_WARM": wish}
        for mode, wish in WISHES.items()
    }
    yield homes
    for variables in homes.values():
        finish(Processes().start("warm", "stop", env=os.environ | variables))


@pytest.fixture
def mode():
    """The warm server's, unless a test has a parameter of this name."""
    return "fork"


@pytest.fixture
def warm(mode, warm_homes, tmp_path):
    if mode == "fork" and sys.platform != "linux":
        pytest.skip("the warm server forks only on Linux")
    os.environ.update(warm_homes[mode])
    os.environ.setdefault("DOCS_ASSISTANT_DB", str(tmp_path / "a.db"))
    shell = Processes()
    if not control.servers():
        shell("search", "anything")
    ready_server()
    return shell


@pytest.fixture(params=["cold", "warm"])
def shell(request, tmp_path):
    """Real processes, both ways."""
    os.environ.setdefault("DOCS_ASSISTANT_DB", str(tmp_path / "a.db"))
    return request.getfixturevalue("warm") if request.param == "warm" else Processes()
