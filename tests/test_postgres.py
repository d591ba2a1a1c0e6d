"""The URLs that people paste, a transaction pooler, and locks that come apart from their writes."""

import getpass
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from sqlalchemy import make_url

from tests.support.commands import Processes, eventually, everything_stored, finish, slow_commits, sql
from tests.support.providers import MODELS, Step

QUESTION = "How do I list releases?"
GEMINI = ("--model", MODELS["gemini"])
HERE = "pg_stat_activity a ON a.pid = l.pid AND datname = current_database()"


def test_options_for_other_clients_are_passed_over(cli, postgres):
    options = (
        "sslmode=disable&channel_binding=prefer&connect_timeout=5&keepalives=1&keepalives_idle=30&connection_limit=1"
        "&pool_timeout=10&supa=base-pooler.x&pgbouncer=true&schema=public&application_name=me&statement_timeout=60000"
    )
    assert cli.ask(QUESTION, "--db", f"{postgres.replace('postgresql:', 'postgres:')}?{options}").status == "answered"
    assert len(cli.json("sessions", "list", "--db", postgres)) == 1


def test_a_connect_timeout_of_zero_is_no_limit(cli, postgres):
    assert cli.ask(QUESTION, "--db", f"{postgres}?connect_timeout=0").status == "answered"


@pytest.mark.parametrize(
    ("ending", "status", "says"),
    [
        ("?sslmode=require", 1, "SSL"),  # the test server has none
        ("?sslrootcert=system", 1, "SSL"),
        ("?sslmode=verify-full&sslrootcert=/no/such.pem", 2, "certificate or key file"),
        ("?colour=blue", 2, "does not know the parameter colour"),
        ("?schema=nowhere", 2, "no schema 'nowhere'"),
        ("x", 2, "does not exist"),
    ],
)
def test_a_url_that_cannot_work_is_refused_with_its_cause(cli, postgres, ending, status, says):
    assert says in cli("ask", QUESTION, "--db", postgres + ending).refused(status)


def test_a_schema_holds_its_own_data_beside_the_default_one(cli, postgres):
    sql(postgres, 'CREATE SCHEMA "Our team"')
    ours = ("--db", f"{postgres}?schema=Our%20team")
    cli.ask("My shell is zsh", "--db", postgres)
    assert "take schema= out" in cli("ask", "My editor is helix", *ours).err
    assert (cli.facts(*ours), cli.facts("--db", postgres)) == (["My editor is helix"], ["My shell is zsh"])
    assert sql(postgres, 'SELECT count(*) > 0 FROM "Our team".assistant_pgvectors') == [(True,)]
    assert "helix" not in everything_stored(postgres)
    assert cli("erase", "--yes", *ours).status == 0
    assert [len(cli.json("sessions", "list", *each)) for each in (ours, ("--db", postgres))] == [0, 1]


@pytest.fixture
def pooled(postgres):
    with pooling(postgres) as url:
        yield url


@contextmanager
def pooling(postgres):
    """The same database through PgBouncer in transaction mode, which hands out its connections in turn."""
    if not shutil.which("pgbouncer"):
        pytest.skip("no pgbouncer on the PATH")
    url = make_url(postgres)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        Path(folder, "pool.ini").write_text(
            f"[databases]\n* = host={url.host} port={url.port} user={url.username} password={url.password}\n"
            f"[pgbouncer]\nlisten_addr=127.0.0.1\nlisten_port={port}\nunix_socket_dir=\nauth_type=any\n"
            "pool_mode=transaction\nserver_round_robin=1\nmin_pool_size=4\n"
        )
        as_other = ["--user", "nobody"] if getpass.getuser() == "root" else []
        with subprocess.Popen(["pgbouncer", "--quiet", *as_other, f"{folder}/pool.ini"]) as pooler:
            try:
                eventually(lambda: is_listening(port), 30)
                yield url.set(port=port).render_as_string(hide_password=False)
            finally:
                pooler.kill()


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def test_everything_works_through_a_transaction_pooler(cli, postgres, pooled, provider):
    sql(postgres, "CREATE SCHEMA team")
    os.environ["DOCS_ASSISTANT_DB"] = f"{pooled}?schema=team"
    session = cli.ask("Our cluster is called bluebird. How do I list releases?")["session_id"]
    provider.script = [Step("Fine.", delay=0.5)]
    turns = [Processes().start("ask", f"How do I read log {n}?", "--session", session, *GEMINI) for n in range(3)]
    assert [(each.status, "error" in each.err) for each in map(finish, turns)] == [(0, False)] * 3
    order = [name for (name,) in sql(postgres, "SELECT invocation_id FROM team.events ORDER BY timestamp")]
    assert order == sorted(order, key=order.index)
    assert "bluebird" in cli.ask("what is our cluster called?").answer
    assert (cli("memory", "forget", "--all").status, cli.facts()) == (0, [])
    assert sql(postgres, f"SELECT count(*) FROM pg_locks l JOIN {HERE} WHERE locktype = 'advisory'") == [(0,)]
    assert "does not know the parameter" in cli("ask", QUESTION, "--db", f"{pooled}?work_mem=4MB").refused()


def test_a_member_works_through_a_pooler_in_a_schema(cli, server):
    owner, dana, schema = server.role("owner"), server.role("dana"), '"Our ""$$\' :team%"'
    server.sql(f"CREATE EXTENSION vector; CREATE SCHEMA {schema} AUTHORIZATION {owner}")
    ending = "?schema=Our%20%22$$'%20:team%25"
    cli.json("team", "init", "--db", owner.url + ending)
    assert "team add" in cli("ask", QUESTION, "--db", dana.url + ending).refused()
    cli.json("team", "add", dana, "--db", owner.url + ending)
    cli.ask("My shell is zsh", "--db", "own.db")
    with pooling(dana.url) as url:
        os.environ["DOCS_ASSISTANT_DB"] = url + ending
        cli.json("copy", url + ending, "--db", "own.db")
        assert cli.ask("Our cluster is called bluebird. Is there a Terraform provider?")["user_id"] == dana
        assert "zsh" in cli.ask("Which shell do I use?").answer
        assert len(cli.json("gaps")) == 1
        cli.tool("journal", "add_team_bookmark", "--name", "Status", "--url", "https://status.example.com")
        assert cli.json("erase", "--yes")[0]["sessions"] == 4
    assert server.sql(f"SELECT count(*) FROM {schema}.events") == [(0,)]


def test_a_turn_waits_for_the_commit_of_a_killed_one(cli, postgres):
    os.environ["DOCS_ASSISTANT_DB"] = postgres
    session = cli.ask(QUESTION)["session_id"]
    slow_commits(postgres, 4, when="NEW.event_data::text LIKE '%doomed%'")
    doomed = Processes().start("ask", "How do I read the doomed logs?", "--session", session)
    sleeping = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()"
    eventually(lambda: sql(postgres, sleeping))
    doomed.send_signal(signal.SIGKILL)
    finish(doomed)
    assert cli.ask("How do I read logs?", "--session", session, "--user", "dana").status == "answered"
    assert sum(each["author"] == "user" for each in cli.json("sessions", "show", session)) == 3


def test_a_turn_whose_lock_is_gone_writes_nothing_and_the_next_is_unharmed(cli, postgres, provider):
    os.environ["DOCS_ASSISTANT_DB"] = postgres
    session, others = cli.ask(QUESTION)["session_id"], []

    def drop_the_lock(_):
        held = f"FROM pg_locks l JOIN {HERE} WHERE locktype = 'advisory'"
        assert sql(postgres, f"SELECT DISTINCT backend_xmin::text {held}") == [(None,)]  # which would hold up VACUUM
        sql(postgres, f"SELECT pg_terminate_backend(l.pid, 5000) {held}")
        others.append(Processes().ask("How do I read logs?", "--session", session))
        return Step("Too late.")

    provider.script = drop_the_lock
    assert "lock was lost" in cli.lab(QUESTION, "--db", postgres, "--session", session, *GEMINI).refused(1)
    assert others[0].status == cli.json("sessions", "list")[0]["status"] == "answered"
    assert "too late" not in everything_stored(postgres)


def test_a_servers_limit_on_idle_transactions_does_not_take_the_lock(cli, postgres, provider):
    provider.script = [Step("Fine.", delay=3)]
    assert cli.ask(QUESTION, "--db", f"{postgres}?idle_in_transaction_session_timeout=2000", *GEMINI).answer == "Fine."
