"""The MCP server, the web UI's API, and ADK's own commands."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from mcp import ClientSession, StdioServerParameters, stdio_client
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from docs_assistant.servers import doorkeeper
from tests.support.commands import EVERYDAY, PROGRAMS, ROOT, Processes, everything_stored, finish
from tests.support.secrets import github_token

ADK = str(Path(sys.executable).with_name("adk"))
LASTING = ["--session_service_uri", "docs-assistant://", "--memory_service_uri", "docs-assistant://"]


async def test_mcp_serves_the_same_docs_version_and_memory():
    shell = Processes()
    shell.ask("I run 1.x. How do I list releases?")
    server = StdioServerParameters(command=PROGRAMS[EVERYDAY][0], args=["mcp"], env=dict(os.environ))
    async with stdio_client(server, errlog=sys.__stderr__) as streams, ClientSession(*streams) as client:
        await client.initialize()

        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments)).content[0].text

        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        reading = {name: tool.annotations.read_only_hint for name, tool in tools.items()}
        assert reading == {
            "search_docs": True,
            "read_page": True,
            "list_changes": True,
            "recall": True,
            "remember": False,
        }
        assert all(
            tool.annotations.destructive_hint is False and tool.output_schema["required"] for tool in tools.values()
        )
        found = await client.call_tool("search_docs", {"query": "roll back"})
        assert found.structured_content == json.loads(found.content[0].text)
        assert found.structured_content["more_passages"]
        assert "release revert" in json.loads(await call("search_docs", query="roll back"))["excerpt"]
        assert "--to r41" in json.loads(await call("search_docs", query="roll back", version="2.1"))["excerpt"]
        assert "reversing migration" in await call("read_page", page="rollback")
        assert "docuctl push" in [each["name"] for each in json.loads(await call("list_changes"))["changes"]]
        assert "no docs called" in await call("search_docs", query="roll back", docs="zenith")
        assert "no page" in await call("read_page", page="../README.md")
        assert "docuctl releases" in await call("recall", query="listing releases")
        await call("remember", text=f"My CI token is {github_token()}")
    assert shell.facts() == ["My CI token is [masked GitHub token]"]


async def test_mcp_reads_docs_without_versions_whatever_version_is_named(write):
    pages = write({"cache.md": "# Cache\n\nClear the cache with `acme wipe`."})
    arguments = ["mcp", "--pages", str(pages)]
    server = StdioServerParameters(command=PROGRAMS[EVERYDAY][0], args=arguments, env=dict(os.environ))
    async with stdio_client(server, errlog=sys.__stderr__) as streams, ClientSession(*streams) as client:
        await client.initialize()
        read = await client.call_tool("read_page", {"page": "cache.md", "version": "2.1"})
    assert "acme wipe" in read.content[0].text


def run_in_web(client, app, user, text):
    session = client.post(f"/apps/{app}/users/{user}/sessions").json()["id"]
    message = {"role": "user", "parts": [{"text": text}]}
    client.post(
        "/run", json={"appName": app, "userId": user, "sessionId": session, "newMessage": message}
    ).raise_for_status()
    return client.get(f"/apps/{app}/users/{user}/sessions/{session}").json()["state"]


@contextmanager
def stopping(process):
    try:
        yield process
    finally:
        process.send_signal(signal.SIGINT)
        finish(process)


def test_web_shares_the_database_memory_and_masking(cli, home):
    begun, secret = cli.ask("I run 1.x")["session_id"], github_token()
    with stopping(Processes().start("web")) as server:
        address = server.stdout.readline().partition("/dev-ui")[0]
        assert address.startswith("http://127.0.0.1:")
        with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
            assert client.get("/").headers["location"].endswith("userId=dana")
            assert client.get("/config/telemetry").json()["telemetry"] is False
            assert client.get("/list-apps").json() == ["docs_assistant", "ops_journal", "personal_tutor"]
            assert [each["id"] for each in client.get("/apps/docs_assistant/users/dana/sessions").json()] == [begun]
            state = run_in_web(client, "docs_assistant", "dana", f"My shell is zsh. How do I roll back with {secret}?")
            assert state["last_sources"]
            assert (
                "Saved note"
                in run_in_web(client, "ops_journal", "dana", "/save_note --title a --content b")["last_answer"]
            )
    assert cli.facts() == ["My shell is zsh"]
    assert secret.lower() not in everything_stored(home / "assistant.db")


@pytest.fixture
def web():
    with stopping(Processes().start("web")) as server:
        yield server.stdout.readline().partition("/dev-ui")[0]


def test_web_refuses_other_sites_pages(web):
    own = {"Origin": web, "Sec-Fetch-Site": "same-origin"}
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    foreign = [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "other.example"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ]
    with httpx.Client(base_url=web, timeout=60, trust_env=False) as client:
        assert [client.get("/list-apps", headers=each).status_code for each in ({}, own, link)] == [200] * 3
        assert [client.get("/list-apps", headers=each).status_code for each in foreign] == [403] * len(foreign)
        assert client.post("/apps/docs_assistant/users/dana/sessions", headers=link).status_code == 403
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws{web[4:]}/run_live", origin="https://other.example", proxy=None)


@contextmanager
def socket_of(user):
    os.seteuid(user)
    try:
        made = socket.socket()
    finally:
        os.seteuid(0)
    with made:
        yield made


@pytest.mark.skipif(os.geteuid() != 0 or sys.platform != "linux", reason="needs a second user")
def test_web_lets_in_only_its_owner(web):
    def status(user):
        with socket_of(user) as client:
            client.connect(("127.0.0.1", int(web.rpartition(":")[2])))
            client.sendall(b"GET /list-apps HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: 127.0.0.1\r\n\r\n")
            return client.recv(12)[-3:]

    assert (status(0), status(65534)) == (b"200", b"403")


@pytest.mark.parametrize("way", ["/proc", "lsof"])
def test_a_connection_is_the_owners_only_while_they_hold_it(way, monkeypatch):
    if not (Path(way).is_dir() or shutil.which(way)):
        pytest.skip(f"no {way} here")
    if way == "lsof":
        monkeypatch.setattr(doorkeeper, "_SOCKETS", Path("/nowhere"))
    with socket.create_server(("127.0.0.1", 0)) as server:
        with socket.create_connection(server.getsockname()) as client:
            ends = client.getsockname(), server.getsockname()
            assert doorkeeper.is_owners(*ends)
        assert not doorkeeper.is_owners(*ends)


def test_adk_run_works_and_can_persist(cli):
    def adk_run(question, *flags):
        command = [ADK, "run", *flags, "docs_assistant"]
        return subprocess.run(
            command, input=f"{question}\nexit\n", cwd=ROOT, capture_output=True, text=True, check=True
        ).stdout

    assert "release revert" in adk_run("I run 1.x. How do I roll back?", "--no_use_local_storage")
    adk_run("My shell is zsh", *LASTING)
    assert cli.facts("--user", "test_user") == ["My shell is zsh"]


def test_adk_web_works_in_the_checkout(cli):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    command = [ADK, "web", "--port", str(port), "--no-reload", *LASTING, "."]
    with stopping(subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)):
        transport = httpx.HTTPTransport(retries=8)
        with httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=60, transport=transport, trust_env=False
        ) as client:
            assert client.get("/list-apps").json() == ["docs_assistant"]
            assert (
                run_in_web(client, "docs_assistant", "user", "I use vim. How do I list releases?")["last_status"]
                == "answered"
            )
    assert cli.facts("--user", "user") == ["I use vim"]
