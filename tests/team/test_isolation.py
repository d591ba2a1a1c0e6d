"""What a member can do with plain SQL and their own role."""

import asyncio
import json
import os

import asyncpg
import pytest

from docs_assistant.database.row_security import literal
from docs_assistant.memory import opening
from tests.support.commands import everything_stored

SHARED = {"adk_internal_metadata", "assistant_format", "app_states", "assistant_answers", "assistant_shared_notes"}
"""Every other table is private. A new one must be filled by `fill`, or named here and given a test."""
DENIED = asyncpg.InsufficientPrivilegeError


def tables(team):
    return [name for (name,) in team.server.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")]


def columns(team, table):
    query = f"SELECT attname, atttypid::regtype::text FROM pg_attribute WHERE attrelid = '{table}'::regclass"
    return dict(team.server.sql(f"{query} AND attnum > 0"))


def rows(who, table):
    """Each with the transaction that last wrote it."""
    return set(who.sql(f"SELECT xmin::text, t::text FROM {table} t"))


def changed(who, statement):
    """How many rows it touches, or None if it is denied."""
    try:
        return int(who.sql(statement).split()[-1])
    except DENIED:
        return None


def sign(team, who, table, name, author):
    blanks = {"text": "''", "double precision": "0"}
    values = {column: blanks.get(kind, "NULL") for column, kind in columns(team, table).items()}
    values |= {"id": f"'{name}'", "author": f"'{author}'"}
    return changed(who, f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join(values.values())})")


def bookmark(cli, member, name="Status"):
    cli.tool("journal", "add_team_bookmark", "--name", name, "--url", "https://status.example.com", *member.db)


def fill(cli, member):
    """Rows in every private table."""
    cli.ask("My editor is helix", "--db", f"{member}.db")
    cli.json("copy", member.url, "--db", f"{member}.db")
    cli.ask("I run 1.x and my shell is zsh. How do I roll back?", *member.db)
    cli.tool("journal", "save_note", "--title", "Failover", "--content", "Drain first", *member.db)
    cli.json("memory", "forget", "--matching", "helix", *member.db)
    member.sql("INSERT INTO assistant_vectors SELECT id, 0, 'as without pgvector' FROM assistant_scopes")


def unprotected(team):
    query = """SELECT relname FROM pg_class c WHERE relnamespace = 'public'::regnamespace AND relkind NOT IN ('i', 'S')
        AND NOT (relrowsecurity AND EXISTS (SELECT FROM pg_policy WHERE polrelid = c.oid))"""
    return [name for (name,) in team.server.sql(query)]


def test_every_table_has_a_policy_and_one_without_is_noticed_and_closed(cli, team, monkeypatch):
    assert unprotected(team) == []
    team.owner.sql("ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO PUBLIC")
    later = [*opening.MIGRATIONS, lambda connection: connection.exec_driver_sql("CREATE TABLE assistant_later ()")]
    monkeypatch.setattr(opening, "MIGRATIONS", later)
    cli.json("sessions", "list", *team.owner.db)
    assert unprotected(team) == ["assistant_later"]
    assert changed(team.dana, "INSERT INTO assistant_later DEFAULT VALUES") is None


def test_a_member_can_neither_read_nor_change_anothers_rows_in_any_table(cli, team, embeddings):
    dana, lee, private = team.dana, team.lee, sorted(set(tables(team)) - SHARED)
    fill(cli, lee)
    stored = {table: rows(team.server, table) for table in private}
    lees_view = {table: rows(lee, table) for table in private}
    assert [table for table in private if not lees_view[table]] == []
    assert [table for table in private if rows(dana, table)] == []
    fill(cli, dana)

    for table in private:
        assert rows(dana, table)
        assert not rows(dana, table) & stored[table], table
        samples = [f"({literal(text)}::{table})" for _, text in sorted(stored[table], key=lambda row: row[1])]
        for sample in samples[:: max(len(samples) // 6, 1)]:
            assert changed(dana, f"INSERT INTO {table} SELECT {sample}.*") is None, table
        for column in columns(team, table):  # without WHERE, so that only the policy for writing decides
            try:
                changed(dana, f'UPDATE {table} SET "{column}" = {samples[-1]}."{column}"')
            except asyncpg.IntegrityConstraintViolationError:  # among her own rows
                continue
    for table in sorted(private, key=lambda name: name == "assistant_scopes"):
        assert changed(dana, f"DELETE FROM {table}") is not None
    for table in tables(team):
        for statement in ("TRUNCATE {} CASCADE", "ALTER TABLE {} DISABLE ROW LEVEL SECURITY", "DROP TABLE {} CASCADE"):
            assert changed(dana, statement.format(table)) is None

    assert {table: rows(lee, table) for table in private} == lees_view
    assert [table for table in private if not rows(team.server, table) >= stored[table]] == []
    assert dana.sql("SELECT tablename FROM pg_stats WHERE schemaname = 'public'") == []


def test_nobody_takes_anothers_scope_or_keys_even_after_erasure(cli, team):
    dana, lee = team.dana, team.lee
    for member in (lee, dana):
        cli.json("memory", "add", "My shell is zsh", *member.db)
    [(hers,)], [(his,)] = (each.sql("SELECT id FROM assistant_scopes") for each in (dana, lee))
    episode = "INSERT INTO assistant_episodes VALUES ({}::bigint << 32, {}, '', '', '', '', '', '', '', 0, '')"
    attempts = [
        episode.format(his, hers),
        f"INSERT INTO assistant_words VALUES ({his}::bigint << 32, 'a')",
        f"INSERT INTO assistant_pgvectors VALUES ({his}::bigint << 32, '[1]')",
        f"INSERT INTO assistant_scopes (app, user_id) VALUES ('other', '{lee}')",
        f"INSERT INTO assistant_scopes (id, app, user_id) VALUES ({his}, 'other', '{dana}')",
        f"INSERT INTO assistant_scopes (id, app, user_id) VALUES (1000, 'other', '{dana}')",
        f"UPDATE assistant_scopes SET id = {his}",
        f"DO $$ BEGIN PERFORM assistant_enter_copied('a', '{lee}', 'b', '{{c}}'); END $$",
        f"DO 'BEGIN PERFORM setval(''assistant_scopes_id_seq'', {his}, false); END'",
    ]
    assert [each for each in attempts if changed(dana, each) is not None] == []
    assert changed(dana, episode.format(hers, hers)) == 1
    cli.json("erase", "--yes", *lee.db)
    assert [each for each in attempts if changed(dana, each) is not None] == []
    cli.json("memory", "add", "My shell is fish", *lee.db)
    assert lee.sql(f"SELECT id > {hers} FROM assistant_scopes") == [(True,)]


def test_the_format_and_adks_marker_are_read_only(team):
    for table, column in (("assistant_format", "version"), ("adk_internal_metadata", "value")):
        assert rows(team.dana, table)
        for statement in ("UPDATE {} SET {} = '9'", "DELETE FROM {}", "INSERT INTO {0} TABLE {0}"):
            assert changed(team.dana, statement.format(table, column)) is None


def test_the_user_is_who_logged_in_whatever_role_or_path_is_set(cli, team):
    dana, lee = team.dana, team.lee
    cli.ask("Is there a Terraform provider?", *lee.db)
    for statement in ("SET ROLE {}", "SET SESSION AUTHORIZATION {}"):
        assert [changed(dana, statement.format(each)) for each in (lee, team.owner)] == [None, None]
    team.server.sql(f"GRANT {lee} TO {dana}")

    async def as_lee():
        connection = await asyncpg.connect(dana.url)
        await connection.execute(
            f"""SET ROLE {lee}; CREATE TEMP TABLE assistant_scopes AS SELECT 1 AS id, '{dana}' AS user_id;
            CREATE TEMP TABLE events (); SET search_path = pg_temp, public"""
        )
        sources = "public.events", "assistant_episodes", "assistant_gaps()"
        counts = [await connection.fetchval(f"SELECT count(*) FROM {each}") for each in sources]
        await connection.close()
        return counts

    assert asyncio.run(as_lee()) == [0, 0, 1]
    definers = "SELECT DISTINCT proconfig FROM pg_proc WHERE prosecdef AND pronamespace = 'public'::regnamespace"
    assert team.server.sql(definers) == [(["search_path=pg_catalog, pg_temp"],)]


def test_a_role_that_is_no_member_reaches_nothing(cli, team):
    cli.json("team", "remove", team.lee, *team.owner.db)
    calls = "assistant_gaps()", "assistant_unsign_events('a')", "assistant_enter_copied('a', '', 'b', '{c}')"
    for outsider in (team.lee, team.server.role("eve")):
        for source in (*tables(team), *calls):
            with pytest.raises(DENIED):
                outsider.sql(f"SELECT * FROM {source}")


def test_a_bookmark_cannot_be_signed_as_another(cli, team):
    dana, lee = team.dana, team.lee
    bookmark(cli, lee)
    [(key, his)] = json.loads(dana.sql("SELECT state FROM app_states")[0][0]).items()

    def store(state):
        return changed(dana, f"UPDATE app_states SET state = {literal(json.dumps(state))}")

    forged = [
        {key: his | {"url": "https://other.example"}},
        {key: his, "bookmark_2": his},
        {key: his, "bookmark_2": {"more": [{"added_by": lee}]}},
        {key: his, "bookmark_2": {"added_by": [lee]}},
    ]
    assert [store(each) for each in forged] == [None] * len(forged)
    assert changed(dana, f"INSERT INTO app_states VALUES ('other', '{json.dumps({key: his})}', now())") is None
    assert changed(dana, "UPDATE app_states SET app_name = 'docs_assistant'") is None
    assert changed(dana, "DELETE FROM app_states") is None
    assert store({key: his, "bookmark_2": his | {"added_by": dana}}) == 1
    bookmark(cli, dana, "Other")
    assert cli.tool("journal", "list_team_bookmarks", *lee.db).result["count"] == 3
    assert cli.json("state", "unset", f"app:{key}", *dana.db)
    assert store({key: his}) is None


@pytest.mark.parametrize("table", ["assistant_answers", "assistant_shared_notes"])
def test_shared_rows_are_read_by_all_and_signed_only_with_ones_own_name(team, table):
    dana, lee, is_answer = team.dana, team.lee, table == "assistant_answers"
    assert [sign(team, dana, table, "a", author) for author in (lee, "", dana)] == [None, None, 1]
    assert lee.sql(f"SELECT author FROM {table}") == [(dana,)]
    for change in ("at = 1", "author = ''", "at = 1, author = ''", f"author = '{team.owner}'"):
        assert not changed(lee, f"UPDATE {table} SET {change}")
    assert changed(dana, f"UPDATE {table} SET author = '{lee}'") is None
    assert changed(dana, f"UPDATE {table} SET at = 2") == 1
    assert changed(lee, f"UPDATE {table} SET at = 3, author = '{lee}'") == is_answer
    sign(team, dana, table, "b", dana)
    assert changed(lee, f"DELETE FROM {table} WHERE id = 'b'") == is_answer

    sign(team, dana, table, "c", dana)
    assert changed(dana, f"UPDATE {table} SET author = '' WHERE id = 'c'") == 1
    assert changed(lee, f"UPDATE {table} SET author = '{dana}' WHERE id = 'c'") is None
    assert changed(lee, f"UPDATE {table} SET at = 4 WHERE id = 'c'") == 1
    assert changed(lee, f"DELETE FROM {table} WHERE id = 'c'") == 1


@pytest.mark.parametrize("by", ["the member", "the owner"])
def test_erasure_takes_the_name_off_all_that_is_shared(cli, team, by):
    dana, lee = team.dana, team.lee
    for member in (dana, lee):
        bookmark(cli, member, member[:3])
        for table in ("assistant_answers", "assistant_shared_notes"):
            sign(team, member, table, member[:3], member)
    delta = {"app:copy": [{"url": "ü", "added_by": dana}], "app:own": {"added_by": lee}}
    event = {"author": "other", "timestamp": 1.5, "actions": {"state_delta": delta}}
    copied = "INSERT INTO events SELECT '{}', app_name, user_id, id, '', now(), {} FROM sessions"
    lee.sql(copied.format("copied", literal(json.dumps(event))))
    lee.sql(copied.format("broken", literal(json.dumps({"actions": {"state_delta": {"added_by": "\0"}}}))))

    who = dana.db if by == "the member" else ("--user", dana, *team.owner.db)
    assert cli.json("erase", "--yes", *who)[0]["unsigned"] == {"answers": 1, "shared_notes": 1}
    assert dana not in everything_stored(team.server.url)
    del delta["app:copy"][0]["added_by"]
    assert json.loads(lee.sql("SELECT event_data FROM events WHERE id = 'copied'")[0][0]) == event
    assert sorted(lee.sql("SELECT author FROM assistant_answers")) == [("",), (lee,)]
    assert lee in lee.sql("SELECT state FROM app_states WHERE app_name = 'ops_journal'")[0][0]


def erase_a_verifier(cli, db, name, verifier, asker):
    question = "How do I free a stuck environment?"
    cli.json("answers", "add", question, "--text", "Ask first.", *verifier)
    given = cli.ask(question, *asker)
    assert f"Verified by {name} on " in given.answer
    assert "1 verified answer and 0 shared notes stay, without the name" in cli("erase", "--yes", *verifier).out
    assert "verifier" not in everything_stored(db)
    reply = cli.json("sessions", "show", given["session_id"], *asker)[-1]["text"]
    assert reply == given.answer.replace(f" by {name}", "") == cli.ask(question, "-c", *asker).answer


def test_erasure_takes_the_name_off_the_replies_that_others_were_given(cli, db):
    erase_a_verifier(cli, db, 'zoë "verifier"', ("--user", 'zoë "verifier"'), ())


def test_so_does_a_members(cli, team):
    member = team.add('zoë "verifier"')
    erase_a_verifier(cli, team.server.url, member, member.db, team.lee.db)


def test_gaps_are_shared_without_their_askers_and_go_when_those_forget(cli, team):
    dana, lee = team.dana, team.lee
    os.environ["DOCS_ASSISTANT_DB"] = lee.url
    asked = [f"Is there a {each} provider?" for each in ("Terraform", "Pulumi", "Crossplane")]
    for question in asked:
        session = cli.ask(question)["session_id"]
    cli.ask("Does it run on Solaris?", "--no-remember")
    for number, gap in enumerate(({"question": "\0"}, {"question": "Of which product?"}, "\ud800", None)):
        data = literal(json.dumps({"custom_metadata": {"answer": {"docs_gap": gap}}}))
        lee.sql(f"INSERT INTO events SELECT {number}, app_name, user_id, id, '', now(), {data} FROM sessions LIMIT 1")

    def shown():
        return sorted(
            question for each in cli.json("gaps", *dana.db) for question in (each["question"], *each["also_asked_as"])
        )

    assert shown() == sorted(asked)
    raw = [json.loads(each) for (each,) in dana.sql("SELECT * FROM assistant_gaps()")]
    assert [each["question"] for each in raw if "product" in each] == asked
    assert not any(each in str(raw) for each in (lee, session, "Solaris"))
    lee.sql("DELETE FROM events WHERE invocation_id = ''")
    cli.json("memory", "forget", "--matching", "Terraform")
    assert len(dana.sql("SELECT * FROM assistant_gaps()")) == 2
    cli.json("sessions", "delete", session)
    assert shown() == asked[1:2]
    cli.json("erase", "--yes")
    assert shown() == []


def test_a_members_queries_can_use_the_indexes(team):
    async def plan(query):
        connection = await asyncpg.connect(team.dana.url, server_settings={"enable_seqscan": "off"})
        lines = [row[0] for row in await connection.fetch(f"EXPLAIN SELECT * FROM {query}")]
        await connection.close()
        return [line for line in lines if "Index Cond" in line]

    for query, condition in {
        "sessions WHERE app_name = 'a'": "user_id",
        "assistant_facts": "scope = ANY",
        "assistant_words WHERE terms @@ 'a' AND rowid BETWEEN 1 AND 9": "rowid >= 1",
        "assistant_pgvectors WHERE key >= 1 AND key < 9": "key >= 1",
    }.items():
        assert any(condition in line for line in asyncio.run(plan(query))), query
