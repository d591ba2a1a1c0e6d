"""A member's question in a team's database, beside the same one with the same history alone and without row security.

Run it as `.ci/postgres python -m benchmarks.members`. A few real turns are repeated to make one user's history, and SQL
copies that for every member, with their rows interleaved as years of use would leave them. It needs about 8 GB of disk.
"""

import argparse
import asyncio
import os
import re
import secrets
import statistics
import subprocess
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import cycle, islice
from unittest.mock import patch

from sqlalchemy import make_url

from benchmarks.common import EVERYDAY, LAB_QUESTION, scratch_home, spread, timed, wait_until_warm
from docs_assistant import settings
from docs_assistant.agents import apps
from docs_assistant.agents.resources import Resources
from docs_assistant.agents.running import run_turn
from docs_assistant.folders import BUNDLED_PAGES
from docs_assistant.inference.network import Network
from docs_assistant.memory import episodes, schema, transfer
from docs_assistant.memory.scopes import ID_SHIFT
from docs_assistant.records import names
from docs_assistant.team import membership
from tests.support.commands import sql

REAL_TURNS, SESSION_TURNS = 25, 5
RECALL_QUESTION = "What did I ask about the environment variables of production?"
QUESTIONS = {"a docs question": LAB_QUESTION, "a question to memory": RECALL_QUESTION}

_MEMBER, _SCOPE = {"user_id": "'{prefix}' || n"}, {"scope": "scope + n"}
_KEY = f"+ (n::bigint << {ID_SHIFT})"
COPIED = {
    "user_states": _MEMBER,
    "sessions": _MEMBER,
    "events": _MEMBER,
    "assistant_scopes": _MEMBER | {"id": "id + n"},
    **dict.fromkeys(schema.SCOPED_TABLES, _SCOPE),
    "assistant_episodes": _SCOPE | {"key": f"key {_KEY}"},
    "assistant_words": {"rowid": f"rowid {_KEY}"},
    schema.PGVECTOR_TABLE: {"key": f"key {_KEY}"},
}
"""For each table, how the nth member's row differs from the first one's."""


def opened(db, user):
    return Resources(replace(settings.load(), db=db, user=user))


async def talk(db, user, repeats):
    """Real turns, some of which leave a gap; and in memory, their repeats."""
    text = "".join(path.read_text() for path in sorted(BUNDLED_PAGES.glob("*.md")))
    asked = [f"What do the docs say on {each.lower()}?" for each in re.findall(r"(?m)^## (.+)", text)]
    asked = ["I run docuctl 1.x, and my shell is zsh.", *islice(cycle(asked), REAL_TURNS - 1)]
    asked[1::10] = [f"Is there a plugin for {each}?" for each in ("Terraform", "Jenkins", "Puppet")]
    async with opened(db, user) as resources:
        memory, session = apps.lasting_memory_service("database", resources), None
        runner = apps.make_runner(apps.make_agent("docs", resources), resources, memory, saves_turns=True)
        for number, question in enumerate(asked):
            session = (await run_turn(runner, user, session if number % SESSION_TURNS else None, question)).session.id
        said = (await resources.memory.read(transfer.gather, names.DOCS, user)).episodes
        again = []
        for number in range(1, repeats):
            for each in said:
                name = f"{each.session_id}-{number}"
                new_id = episodes.episode_id(name, each.event_id)
                again.append((replace(each, id=new_id, session_id=name, at=each.at - 86_400 * number), ()))
        with patch.object(Network, "run", cache(Network.run)):  # since the texts repeat
            await resources.memory.add_episodes(names.DOCS, user, again)


def copies(db, table, changes, source, first, last):
    query = f"SELECT attname FROM pg_attribute WHERE attrelid = '{table}'::regclass AND attnum > 0 ORDER BY attnum"
    values = ", ".join(changes.get(name, f'"{name}"') for (name,) in sql(db, query))
    numbers = f"SELECT *, generate_series({first}, {last}) AS n FROM {source}"
    return f"INSERT INTO {table} SELECT {values} FROM ({numbers}) numbered;"


def fill_alone(db, user, turns):
    repeats = max(turns // REAL_TURNS, 1)
    asyncio.run(talk(db, user, repeats))
    earlier = {name: f"\"{name}\" - n * interval '1 day'" for name in ("create_time", "update_time", "timestamp")}
    for table, column in (("sessions", "id"), ("events", "session_id")):
        sql(db, copies(db, table, earlier | {column: f"{column} || '-' || n"}, table, 1, repeats - 1))


def fill_team(db, prefix, members):
    """The indexes are built afterwards and the foreign key is not checked, which is several times faster."""
    indexes = sql(
        db,
        """SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index JOIN pg_class c
        ON c.oid = indrelid WHERE NOT indisunique AND relnamespace = 'public'::regnamespace""",
    )
    script = ["SET session_replication_role = replica; SET maintenance_work_mem = '512MB';"]
    script += [f"DROP INDEX {name};" for name, _ in indexes]
    script += [f"CREATE TEMP TABLE first_{table} AS TABLE {table};" for table in COPIED]
    script += [f"TRUNCATE {', '.join(COPIED)};"]
    for table, changes in COPIED.items():
        script += [copies(db, table, changes, f"first_{table}", 0, members - 1).format(prefix=prefix)]
    script += [f"{definition};" for _, definition in indexes]
    sql(db, "".join([*script, "SELECT setval('assistant_scopes_id_seq', max(id)) FROM assistant_scopes"]))


async def make_team(db, roles):
    async with opened(db, "owner") as resources:
        started = time.perf_counter()
        await membership.init(resources.memory)
        print(f"`team init` took {time.perf_counter() - started:.0f} s", flush=True)
        for role in roles:
            await membership.add(resources.memory, role)


@contextmanager
def databases(server, members, turns):
    """Yields the first member's name, and the URLs of that history alone and of the team as that member."""
    prefix, password = f"member_{secrets.token_hex(3)}_", secrets.token_hex(12)
    roles = [f"{prefix}{number}" for number in range(members)]
    alone, team = (make_url(server).set(database=prefix + name) for name in ("alone", "team"))
    as_member = team.set(username=roles[0], password=password)
    alone, team, as_member = (each.render_as_string(hide_password=False) for each in (alone, team, as_member))
    sql(server, "".join(f"CREATE ROLE {role} LOGIN PASSWORD '{password}';" for role in roles))
    try:
        sql(server, f"CREATE DATABASE {prefix}alone")
        fill_alone(alone, roles[0], turns // members)
        sql(server, f"CREATE DATABASE {prefix}team TEMPLATE {prefix}alone")
        fill_team(team, prefix, members)
        asyncio.run(make_team(team, roles))
        for db in (alone, team):
            sql(db, "VACUUM ANALYZE")
            counts = "SELECT count(*), count(DISTINCT user_id), pg_database_size(current_database()) >> 20 FROM events"
            print("{:,} events of {} users, {:,} MiB".format(*sql(db, counts)[0]), flush=True)
        sql(server, "CHECKPOINT")
        yield roles[0], alone, as_member
    finally:
        for name in ("alone", "team"):
            sql(server, f"DROP DATABASE IF EXISTS {prefix}{name} WITH (FORCE)")
        sql(server, f"DROP ROLE {', '.join(roles)}")


def in_turn(pair, runs):
    """Each of the two as often, and each first as often."""
    return [(at, pair[at]) for number in range(runs) for at in (number % 2, 1 - number % 2)]


def report(what, seconds):
    ratio = statistics.median(seconds[1]) / statistics.median(seconds[0])
    print(f"{what:22} alone {spread(seconds[0])}, in the team {spread(seconds[1])}: {ratio:.2f} times", flush=True)


async def search_only(user, pair, runs):
    """In one process, so that little but the database is timed."""
    seconds = [], []
    async with opened(pair[0], user) as alone, opened(pair[1], user) as team:
        for at, resources in in_turn((alone, team), runs + 1):
            started = time.perf_counter()
            found = await resources.memory.search(names.DOCS, user, RECALL_QUESTION)
            seconds[at].append(time.perf_counter() - started)
            assert found
    report("searching memory only", [each[1:] for each in seconds])


def scanned(db):
    return dict(sql(db, "SELECT relname, seq_tup_read FROM pg_stat_user_tables"))


def measure(user, pair, runs):
    before = scanned(pair[1])
    subprocess.run([*EVERYDAY, "index"], capture_output=True, check=True)
    timed([*EVERYDAY, "search", "releases"])
    wait_until_warm()
    for what, question in QUESTIONS.items():
        seconds = [], []
        for at, db in in_turn(pair, runs + 1):
            seconds[at].append(timed([*EVERYDAY, "ask", question, "--user", user], DOCS_ASSISTANT_DB=db)[0])
        report(what, [each[1:] for each in seconds])
    asyncio.run(search_only(user, pair, runs))
    rows = {table: count - before[table] for table, count in scanned(pair[1]).items() if count > before[table]}
    print(f"Rows that the team's database read without an index meanwhile: {rows}")
    print(f"`gaps` of the whole team took {timed([*EVERYDAY, 'gaps'], DOCS_ASSISTANT_DB=pair[1])[0]:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--members", type=int, default=200)
    parser.add_argument("--turns", type=int, default=500_000, help="of all members together")
    parser.add_argument("--runs", type=int, default=20)
    options = parser.parse_args()
    if not (server := os.environ.get("DOCS_ASSISTANT_TEST_POSTGRES")):
        parser.error("it needs a throwaway server: run it under .ci/postgres")
    with scratch_home(warm=True), databases(server, options.members, options.turns) as (user, *pair):
        measure(user, pair, options.runs)


if __name__ == "__main__":
    main()
