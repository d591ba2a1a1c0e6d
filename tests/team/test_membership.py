"""The owner's commands, and all that a member does through the product."""

import asyncio
import getpass
import gzip
import json
import os
import sys
import time

import asyncpg
import httpx
import pytest
from google.adk.memory.memory_entry import MemoryEntry
from google.genai import types
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from docs_assistant import DatabaseMemoryService
from docs_assistant.database.core import Database
from docs_assistant.memory import ledger, opening
from docs_assistant.memory.isolation import enforcing
from tests.cli.test_other_tools import run_in_web, stopping
from tests.support.commands import EVERYDAY, PROGRAMS, ROOT, Processes, everything_stored, finish
from tests.support.team import Team

QUESTION = "How do I list releases?"
BOOKMARK = ("journal", "add_team_bookmark", "--url", "https://status.example.com", "--name")


def standings(lines):
    return {each["role"]: each["standing"] for each in lines}


def test_the_owner_adds_lists_and_removes_members(cli, team):
    owner, dana, lee = team.owner, team.dana, team.lee
    os.environ["DOCS_ASSISTANT_DB"] = owner.url
    cli.ask("My shell is zsh", *lee.db)
    assert cli.json("team", "list") == [
        {"role": owner, "standing": "owner", "sessions": 0},
        {"role": dana, "standing": "member", "sessions": 0},
        {"role": lee, "standing": "member", "sessions": 1},
    ]
    assert ["already" in cli("team", "add", each).out for each in (lee, owner)] == [True, True]
    assert "data stays" in cli("team", "remove", lee).out
    listing = cli("team", "list")
    assert (dana in listing.out, lee in listing.out, f"{lee} wait for `team add`" in listing.err) == (True, False, True)
    assert "not a member" in cli("memory", "list", *lee.db).refused()
    assert "1 session" in cli("team", "add", lee).out
    assert cli.facts(*lee.db) == ["My shell is zsh"]

    cli.json("team", "remove", lee)
    team.server.sql(f"DROP ROLE {lee}")
    assert standings(cli.json("team", "init")) == {owner: "owner", dana: "member", lee: "no_role"}
    team.server.sql(f"CREATE ROLE {lee}")
    assert cli.facts("--user", lee) == ["My shell is zsh"]
    assert "Cannot act as" in cli("memory", "add", "I like tea", "--user", lee).refused()
    assert cli.json("erase", "--yes", "--user", lee)[0]["facts"] == 1
    assert lee not in everything_stored(team.server.url)


def test_wrong_team_commands_are_refused(cli, team):
    server, owner = team.server, team.owner
    for arguments, says in (
        (("add", "nobody_here"), "no role"),
        (("add", "public"), "no role"),
        (("add", team.dana.upper()), f"Did you mean {team.dana}?"),
        (("add", server.role("group", "NOLOGIN")), "cannot log in"),
        (("add", server.role("root", "LOGIN SUPERUSER")), "No policy would restrain"),
        (("add", server.role("backup", "LOGIN BYPASSRLS")), "No policy would restrain"),
        (("add", server.role("deputy", f"LOGIN NOINHERIT IN ROLE {owner}")), "No policy would restrain"),
        (("add", "a\nb"), "not a valid role"),
        (("remove", owner), "cannot be removed"),
        (("remove", server.role("eve")), "not a member"),
    ):
        assert says in cli("team", *arguments, *owner.db).refused()
    for arguments in (("init",), ("list",), ("add", team.lee), ("remove", team.lee)):
        assert f"Connect as {owner}" in cli("team", *arguments, *team.dana.db).refused()
    assert len(cli.json("team", "list", *owner.db)) == 3


def test_a_team_needs_postgres_and_init(cli, server, home):
    for action in ("init", "list"):
        assert "needs PostgreSQL" in cli("team", action).refused()
    assert not list(home.rglob("*.db"))
    assert "team init" in cli("team", "add", "dana", "--db", server.url).refused()
    assert server.sql("SELECT FROM pg_tables WHERE schemaname = 'public'") == []


def test_a_role_may_have_any_name(cli, team):
    for name in ("Dana O'Neil", 'a"; DROP TABLE events; --', "zoë@example.com :x %s $1 \\"):
        member = team.add(name)
        assert cli.tool(*BOOKMARK, name[0], *member.db)["user_id"] == member
        assert cli.json("erase", "--yes", *member.db)[0]["sessions"] == 1
        cli.json("team", "remove", member, *team.owner.db)
    assert "added_by" not in everything_stored(team.server.url)


def test_the_role_is_the_user_and_another_is_refused(cli, team, home):
    dana, lee = team.dana, team.lee
    os.environ["DOCS_ASSISTANT_DB"] = dana.url
    assert cli.ask(QUESTION)["user_id"] == cli.ask(QUESTION, "--user", dana)["user_id"] == dana
    assert cli.lab(QUESTION, *dana.db).lines[0]["user_id"] == dana
    assert cli.ask(QUESTION, *team.owner.db)["user_id"] == team.owner
    doctor = cli.json("doctor")
    assert {"setting": "user", "value": dana, "from": "the database role"} in doctor
    assert f"the team of {team.owner}" in str(doctor)

    commands = (("ask", QUESTION), ("chat",), ("sessions", "list"), ("erase", "--yes"), ("mcp",), ("web",), ("gaps",))
    for command in (*commands, ("search", "releases"), ("journal", "list_notes"), ("memory", "forget", "--all")):
        assert f"here {dana}. Leave out --user" in cli(*command, "--user", lee).refused()
    assert "Leave out --user" in cli.lab(QUESTION, "--user", lee).refused()
    assert "Leave out --user" in cli("doctor", "--user", lee).out
    (home / ".env").write_text(f"DOCS_ASSISTANT_USER={lee}")
    assert f"out of {home / '.env'}" in cli("ask", QUESTION).refused()
    os.environ["DOCS_ASSISTANT_USER"] = lee
    assert "Unset DOCS_ASSISTANT_USER" in cli("ask", QUESTION).refused()
    assert team.server.sql("SELECT count(*) FROM sessions") == [(4,)]


@pytest.mark.parametrize("has_pgvector", [True, False])
def test_a_member_does_all_that_a_user_could(cli, server, embeddings, has_pgvector):
    server.sql(f"REVOKE ALL ON DATABASE {server.database} FROM PUBLIC; REVOKE ALL ON SCHEMA public FROM PUBLIC")
    if has_pgvector:
        server.sql("CREATE EXTENSION vector")
    team = Team(server, cli)
    cli.ask("Our cluster is called heron", *team.lee.db)
    os.environ["DOCS_ASSISTANT_DB"] = team.dana.url
    session = cli.ask("I run 1.x. Our cluster is called bluebird. How do I roll back?")["session_id"]
    assert "bluebird" in cli.ask("what is our cluster called?").answer
    assert "roll back" in str(cli.json("memory", "search", "undoing a bad deployment"))
    assert team.dana.sql(f"SELECT FROM assistant_{'pg' if has_pgvector else ''}vectors")
    cli.tool("journal", "save_note", "--title", "Failover", "--content", "Drain first")
    assert cli.tool("journal", "search_notes", "--query", "drain").result["count"] == 1
    assert cli.tool("journal", "delete_note", "--note_id", "n1").result["deleted"] == "n1"
    cli.tool("journal", "save_note", "--title", "Paging", "--content", "Page the duty engineer", "--shared")
    assert cli.tool("journal", "search_notes", "--query", "duty", *team.lee.db).result["count"] == 1
    assert cli.tool("tutor", "make_quiz", "--topic", "configuration").status == "answered"
    assert cli.json("state", "unset", "user:docuctl_version")
    exported = cli("memory", "export").out
    cli.json("memory", "forget", "--matching", "bluebird")
    assert "bluebird" not in everything_stored(server.url)
    assert cli.json("sessions", "delete", session)
    assert cli("memory", "import", "-", stdin=exported).status == cli("memory", "prune").status == 0
    assert cli.facts() == ["Our cluster is called bluebird"]
    assert cli("doctor").status == 0
    cli.json("erase", "--yes")
    assert team.dana not in everything_stored(server.url)
    assert cli.facts(*team.lee.db) == ["Our cluster is called heron"]


def test_a_members_turns_wait_for_each_other_also_while_init_runs_again(cli, team):
    session = cli.ask(QUESTION, *team.dana.db)["session_id"]
    turns = [Processes().start("ask", f"How do I read log {n}?", "--session", session, *team.dana.db) for n in range(2)]
    while any(each.poll() is None for each in turns):
        cli.json("team", "init", *team.owner.db)
        time.sleep(0.5)
    assert [finish(each).status for each in turns] == [0, 0]
    order = [name for (name,) in team.dana.sql("SELECT invocation_id FROM events ORDER BY timestamp")]
    assert (len(set(order)), order) == (3, sorted(order, key=order.index))


async def test_init_gives_up_on_a_table_that_stays_in_use(cli, team, monkeypatch):
    monkeypatch.setattr(enforcing, "MAX_WAIT_SECONDS", 0.1)
    reader = await asyncpg.connect(team.dana.url)
    await reader.execute("BEGIN; SELECT FROM events")
    assert "nothing was changed" in (await asyncio.to_thread(cli, "team", "init", *team.owner.db)).refused(1)
    await reader.close()


def test_a_member_copies_their_own_data_under_their_roles_name(cli, team):
    dana, lee, login = team.dana, team.lee, getpass.getuser()
    for user, shell in ((login, "zsh"), (lee, "fish"), ("kim", "bash")):
        cli.ask(f"My shell is {shell}", "--user", user)
        cli.tool(*BOOKMARK, shell, "--user", user)
    first = cli("copy", dana.url)
    assert f"Left out the data of kim and {lee}" in first.err
    assert f"{login}'s is {dana}'s there" in first.out
    assert cli.facts(*dana.db) == ["My shell is zsh"]
    [bookmark] = json.loads(dana.sql("SELECT state FROM app_states WHERE app_name = 'ops_journal'")[0][0]).values()
    assert (bookmark["name"], bookmark["added_by"]) == ("zsh", dana)
    assert cli.json("copy", lee.url)[0]["sessions"] == 2
    assert cli.facts(*lee.db) == ["My shell is fish"]

    cli.json("erase", "--yes", *dana.db)
    cli.json("copy", dana.url)
    assert cli.json("sessions", "list", *dana.db) == []
    cli.json("erase", "--yes", *lee.db)
    cli.json("copy", team.owner.url)
    assert cli.json("sessions", "list", *lee.db) == []  # the owner's copy knows what the member's has brought
    assert cli.facts("--user", "kim", *team.owner.db) == ["My shell is bash"]

    os.environ["DOCS_ASSISTANT_USER"] = "nobody_here"
    assert "has none of nobody_here" in cli("copy", dana.url).refused()
    os.environ["DOCS_ASSISTANT_USER"] = "kim"
    assert "kim's is" in cli("copy", dana.url).out


def test_a_member_enters_what_is_shared_in_the_same_ledger_as_the_owner(team):
    async def enter(who, ids):
        database = Database(who.url)
        entered = await database.write(ledger.enter, ("team", ""), "answer", ids)
        await database.close()
        return entered

    assert asyncio.run(enter(team.dana, ["a", "é"])) == {"a", "é"}
    assert asyncio.run(enter(team.owner, ["é", "b"])) == {"b"}
    assert asyncio.run(enter(team.lee, ["a", "b"])) == set()


def test_init_takes_released_data_and_says_whose_rows_match_no_role(cli, server):
    owner, dana = server.owner(), server.role("dana")
    dump = gzip.decompress((ROOT / "tests/released/1.0.0/postgres.sql.gz").read_bytes()).decode()
    dump = dump.replace("'dana'", f"'{dana}'").replace('"dana"', f'"{dana}"').replace("'lee'", "'lee_who_left'")
    server.sql("CREATE EXTENSION vector")
    owner.sql(dump.replace("COMMENT ON EXTENSION", "--"))
    owner.sql(f"GRANT ALL ON ALL TABLES IN SCHEMA public TO {dana}, PUBLIC")
    assert "The owner must migrate" in cli("sessions", "list", *dana.db).refused(1)
    events = server.sql("SELECT xmin::text, t::text FROM events t")

    first = cli("team", "init", *owner.db)
    assert "The rows of lee_who_left match no role" in first.out
    assert f"The rows of {dana} wait" in first.out
    assert f"Took away the privileges of {dana} and public" in first.err
    assert "not a member" in cli("sessions", "list", *dana.db).refused()
    cli.json("team", "add", dana, *owner.db)
    again = cli("team", "init", "--json", *owner.db)
    assert (standings(again.lines), again.err) == ({owner: "owner", dana: "member", "lee_who_left": "no_role"}, "")
    assert server.sql("SELECT xmin::text, t::text FROM events t") == events

    os.environ["DOCS_ASSISTANT_DB"] = dana.url
    assert len(cli.json("sessions", "list")) == again.lines[1]["sessions"] > 5
    assert "My editor is helix" in cli.facts()
    assert [each["question"] for each in cli.json("gaps")] == ["Is there a Terraform provider?"]
    cli.json("erase", "--yes")
    assert dana not in everything_stored(server.url)


def test_after_an_upgrade_the_owner_migrates_and_new_tables_get_their_rules(cli, team):
    team.owner.sql("DROP TABLE assistant_answers, assistant_shared_notes; UPDATE assistant_format SET version = 1")
    for command in (("ask", QUESTION), ("sessions", "list")):
        assert f"The owner must migrate it: ask {team.owner}" in cli(*command, *team.dana.db).refused(1)
    cli.json("sessions", "list", "--db", team.server.url)
    assert cli.ask(QUESTION, *team.dana.db).status == "answered"
    assert team.dana.sql("SELECT FROM assistant_answers") == []
    query = "SELECT tableowner, rowsecurity FROM pg_tables WHERE tablename = 'assistant_answers'"
    assert team.server.sql(query) == [(team.owner, True)]
    assert team.server.sql("SELECT version FROM assistant_format") == [(len(opening.MIGRATIONS),)]


def test_the_owner_also_adds_an_index_of_adks_and_pgvector_when_that_comes(cli, server, embeddings):
    team = Team(server, cli)
    server.sql("CREATE EXTENSION vector")
    assert cli.ask("My shell is zsh", *team.dana.db).status == "noted"
    server.sql("DROP INDEX idx_events_app_user_session_ts_id")
    assert "The owner must migrate" in cli("ask", QUESTION, *team.dana.db).refused(1)
    cli.json("team", "init", *team.owner.db)
    assert cli.ask(QUESTION, *team.dana.db).status == "answered"
    assert [bool(each.sql("SELECT FROM assistant_pgvectors")) for each in (team.dana, team.lee)] == [True, False]


def test_roles_that_share_a_database_without_a_team_go_on_as_before(cli, server):
    owner, dana, lee = server.owner(), server.role("dana"), server.role("lee")
    owner.sql(f"GRANT ALL ON SCHEMA public TO {dana}, {lee}")
    cli.ask("My shell is zsh", "--user", "kim", *dana.db)
    dana.sql("DROP TABLE assistant_answers, assistant_shared_notes; UPDATE assistant_format SET version = 1")
    dana.sql(f"GRANT ALL ON ALL TABLES IN SCHEMA public TO {lee}; GRANT ALL ON assistant_scopes_id_seq TO {lee}")
    assert cli.facts("--user", "kim", *lee.db) == ["My shell is zsh"]
    assert cli.json("erase", "--yes", "--user", "kim", *dana.db)[0]["facts"] == 1

    assert "REASSIGN OWNED BY" in cli("team", "init", *owner.db).refused()
    assert standings(cli.json("team", "init", "--db", server.url)) == {server.sql("SELECT user")[0][0]: "owner"}
    cli.json("team", "add", dana, "--db", server.url)
    cli.json("memory", "add", "I like tea", "--db", server.url)
    assert dana.sql("SELECT FROM assistant_facts") == []  # though she had made the tables


def test_what_undoes_the_policies_is_reported(cli, team):
    server, dana = team.server, team.dana
    os.environ["DOCS_ASSISTANT_DB"] = team.owner.url
    assert cli("team", "list").err == ""
    server.sql(
        f"""ALTER ROLE {team.lee} BYPASSRLS; GRANT CREATE ON SCHEMA public TO {dana};
        GRANT TRUNCATE ON events TO {dana}; ALTER TABLE sessions DISABLE ROW LEVEL SECURITY;
        CREATE POLICY everything ON user_states USING (true)"""
    )
    lasting = (f"No policy restrains {team.lee}", f"{dana} may create", "everything on user_states")
    for said in (cli("team", "list").err, cli("doctor").out):
        assert all(each in said for each in (*lasting, "on events and sessions"))
    said = cli("team", "init").err
    assert (all(each in said for each in lasting), "events" in said) == (True, False)


async def test_the_python_services_serve_the_role_alone_unless_it_is_the_owner(team):
    from docs_assistant import agent

    fact = [MemoryEntry(content=types.UserContent("My region is eu-west-1"))]
    async with DatabaseMemoryService(team.owner.url) as memory:
        await memory.add_memory(app_name="shop", user_id=team.lee, memories=fact)
    async with DatabaseMemoryService(team.dana.url) as memory:
        await memory.add_memory(app_name="shop", user_id=team.dana, memories=fact)
        assert len((await memory.search_memory(app_name="shop", user_id=team.dana, query="region")).memories) == 1
        with pytest.raises(ValueError, match="Cannot act as"):
            await memory.search_memory(app_name="shop", user_id=team.lee, query="region")
    runner = agent.make_runner(db_url=team.dana.url)
    session = await runner.session_service.create_session(app_name=agent.APP, user_id=team.dana)
    assert await agent.ask(runner, team.dana, session.id, QUESTION)
    for user_is_another in (
        runner.session_service.create_session(app_name=agent.APP, user_id=team.lee),
        agent.ask(runner, team.lee, session.id, QUESTION),
    ):
        with pytest.raises(ValueError, match="Cannot act as"):
            await user_is_another
    await runner.session_service.close()


def test_mcp_and_web_serve_the_role(cli, team):
    dana, lee = team.dana, team.lee
    os.environ["DOCS_ASSISTANT_DB"] = dana.url

    async def remember():
        server = StdioServerParameters(command=PROGRAMS[EVERYDAY][0], args=["mcp"], env=dict(os.environ))
        async with stdio_client(server, errlog=sys.__stderr__) as streams, ClientSession(*streams) as client:
            await client.initialize()
            await client.call_tool("remember", {"text": "My shell is zsh"})

    asyncio.run(remember())
    with stopping(Processes().start("web")) as server:
        address = server.stdout.readline().strip()
        assert address.endswith(f"userId={dana}")
        with httpx.Client(base_url=address.partition("/dev-ui")[0], timeout=60, trust_env=False) as client:
            assert "zsh" in run_in_web(client, "docs_assistant", dana, "Which shell do I use?")["last_answer"]
            refusals = (
                client.get(f"/apps/docs_assistant/users/{lee}/sessions"),
                client.post("/run", json={"userId": lee}),
            )
            assert [(each.status_code, "Cannot act as" in each.text) for each in refusals] == [(403, True)] * 2
