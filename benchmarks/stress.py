"""Simultaneous first starts, shared sessions and kills, on SQLite and optionally PostgreSQL. Then the cost of a long
session and of many notes. Commands go through the warm server, so that they really do start at the same moment."""

import argparse
import asyncio
import json
import os
import random
import signal
import statistics
import subprocess
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import groupby

from google.adk.events import Event
from google.genai import types

from benchmarks.common import EVERYDAY, LAB_QUESTION, PLAIN, scratch_home, spread, timed, wait_until_warm
from docs_assistant import settings
from docs_assistant.agents.resources import Resources
from docs_assistant.agents.sessions import SessionStore
from docs_assistant.memory import notes
from tests.support.commands import Processes, eventually, finish, slow_commits, sql

shell = Processes()


@contextmanager
def new_database(home, server):
    name = f"stress_{uuid.uuid4().hex}"
    if server:
        sql(server, f"CREATE DATABASE {name}")
    os.environ["DOCS_ASSISTANT_DB"] = db = f"{server.rpartition('/')[0]}/{name}" if server else str(home / f"{name}.db")
    try:
        yield db
    finally:
        if server:
            sql(server, f"DROP DATABASE {name} WITH (FORCE)")


def first_starts(home, server):
    failures = 0
    for _ in range(10):
        with new_database(home, server):
            failures += sum(finish(each).status != 0 for each in [shell.start("ask", LAB_QUESTION) for _ in range(8)])
    print(f"  80 first starts, 8 at once: {failures} failed")


def plain_first_starts(home):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    failures = 0
    for number in range(10):
        command = [*PLAIN, LAB_QUESTION, str(home / f"plain{number}.db"), "scripted"]
        failures += sum(each.wait() != 0 for each in [subprocess.Popen(command, **quiet) for _ in range(8)])
    print(f"  the same with the plain client: {failures} failed")


def stored_turns(db):
    """The question of each turn that has its reply, and whether any two turns of a session interleave."""
    rows = sql(db, "SELECT invocation_id, CAST(event_data AS TEXT) FROM events ORDER BY session_id, timestamp")
    turns = [(name, [json.loads(data) for _, data in own]) for name, own in groupby(rows, lambda row: row[0])]
    whole = {
        events[0]["content"]["parts"][0]["text"]
        for _, events in turns
        if events[-1]["actions"]["state_delta"].get("last_answer")
    }
    return whole, len(turns) != len(dict(turns))


def shared_sessions(db):
    places = [(user, shell.ask("I run 2.x", "--user", user)["session_id"]) for user in "abcd" for _ in range(2)]
    chance = random.Random(1)
    work = [(f"How do I roll back to r{number}?", *chance.choice(places)) for number in range(1000)]
    with ThreadPoolExecutor(16) as pool:
        results = list(pool.map(lambda each: shell("ask", each[0], "--user", each[1], "--session", each[2]), work))
    whole, is_interleaved = stored_turns(db)
    whole &= {text for (text,) in sql(db, "SELECT text FROM assistant_episodes")}
    failed, lost = sum(each.status != 0 for each in results), sum(each[0] not in whole for each in work)
    print(f"  1,000 turns from 16 processes on 8 sessions: {failed} failed, {lost} lost, interleaved: {is_interleaved}")


def kills(home, server):
    """The first kills on each of 20 databases fall on its creation. Killing a client kills its command at once."""
    chance, killed, printed_count, lost, stuck = random.Random(2), 0, 0, 0, 0
    for _ in range(20):
        with new_database(home, server):
            usual = timed([*EVERYDAY, "ask", LAB_QUESTION])[0]
        with new_database(home, server) as db:
            printed, goal = [], killed + 10
            while killed < goal:
                question = f"I run 1.x. How do I roll back to r{chance.getrandbits(30)}?"
                process = shell.start("ask", question, "--json", *["-c"] * chance.randrange(2))
                time.sleep(chance.uniform(0.1, 1.1) * usual)
                process.send_signal(signal.SIGKILL)
                result = finish(process)
                killed += result.status == -signal.SIGKILL
                printed += [question] * result.out.endswith("\n")
            sessions = [each["id"] for each in shell.json("sessions", "list")]
            for resumed in (shell("ask", "How do I read logs?", "--session", each) for each in sessions):
                if resumed.status:
                    stuck += 1
                    print(resumed.err)
            lost += len(set(printed) - stored_turns(db)[0]) if printed else 0
            printed_count += len(printed)
    print(f"  {killed} kills: {lost} of {printed_count} printed turns lost, {stuck} sessions not resumable")


def kills_during_slow_commits(db):
    """A turn's commits take 2 s, as on a loaded server, and the client is killed in the middle of one."""
    sessions = [shell.ask(LAB_QUESTION)["session_id"] for _ in range(20)]
    slow_commits(db, 2, when="NEW.event_data::text LIKE '%doomed%'")
    sleeping = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()"
    stuck = 0
    for session in sessions:
        process = shell.start("ask", "How do I read the doomed logs?", "--session", session)
        eventually(lambda: sql(db, sleeping))
        process.send_signal(signal.SIGKILL)
        finish(process)
        stuck += shell("ask", "How do I read logs?", "--session", session).status != 0
        eventually(lambda: not sql(db, sleeping))
    print(f"  20 kills during a commit of 2 s: {stuck} sessions not resumable")


async def grow(session_id):
    async with Resources(settings.load()) as resources:
        store, user = SessionStore(resources.memory), resources.settings.user
        session = await store.get_session(app_name="docs_assistant", user_id=user, session_id=session_id)
        for number in range(2500):
            await store.append_event(session, Event(author="user", content=types.UserContent(f"Question {number}")))
            await store.append_event(session, Event(author="docs_assistant", content=types.ModelContent("word " * 60)))
        made = [notes.Note(0, f"Incident {n}", f"Restarted worker{n}. " * 20, [f"t{n % 9}"], 0) for n in range(5000)]
        await resources.memory.write(lambda db: [notes.add(db, "ops_journal", user, note) for note in made])


def sizes():
    long, short = (shell.ask(LAB_QUESTION)["session_id"] for _ in range(2))
    asyncio.run(grow(long))
    cases = {"resuming, 5,000 events against few": [["ask", LAB_QUESTION, "--session", each] for each in (long, short)]}
    for tool in (
        ["list_notes"],
        ["search_notes", "--query", "worker77"],
        ["save_note", "--title", "a", "--content", "b"],
    ):
        cases[f"{tool[0]}, 5,000 notes against few"] = [["journal", *tool], ["journal", *tool, "--user", "other"]]
    for name, commands in cases.items():
        big, small = zip(*([timed([*EVERYDAY, *command])[0] for command in commands] for _ in range(7)), strict=True)
        print(f"  {name}:{spread(big)}, {statistics.median(big) / statistics.median(small):.2f} times as long")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--postgres", metavar="URL", default=os.environ.get("DOCS_ASSISTANT_TEST_POSTGRES"), help="a scratch server"
    )
    server = parser.parse_args().postgres
    with scratch_home(warm=True) as home:
        shell.ask(LAB_QUESTION)
        wait_until_warm()
        for each in (None, server) if server else (None,):
            print("PostgreSQL" if each else "SQLite", flush=True)
            first_starts(home, each)
            if not each:
                plain_first_starts(home)
            with new_database(home, each) as db:
                shared_sessions(db)
            kills(home, each)
            if each:
                with new_database(home, each) as db:
                    kills_during_slow_commits(db)
            with new_database(home, each):
                sizes()


if __name__ == "__main__":
    main()
