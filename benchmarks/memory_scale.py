"""Searching and saving with very many turns of one user, beside ADK's SqliteMemoryService. The turns are LoCoMo's,
repeated. Each store is searched in a new process, whose first search is timed apart."""

import argparse
import asyncio
import json
import random
import resource
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

from google.adk.events import Event
from google.adk.memory import SqliteMemoryService
from google.adk.sessions import Session
from google.genai import types

from benchmarks.common import scratch_home, spread
from docs_assistant import DatabaseMemoryService
from docs_assistant.inference.network import Network

SERVICES = {"ADK": SqliteMemoryService, "ours": DatabaseMemoryService}
SESSION_TURNS = 100


def session(name, user, turns, at):
    events = [Event(author=turn["speaker"], timestamp=at, content=types.UserContent(turn["text"])) for turn in turns]
    return Session(id=name, app_name="app", user_id=user, events=events)


async def saving(service, user, turns):
    seconds = []
    for number in range(15):
        added = session(f"{time.time()}", user, turns[2 * number : 2 * number + 2], time.time())
        started = time.perf_counter()
        await service.add_session_to_memory(added)
        seconds.append(time.perf_counter() - started)
    return spread(seconds)


async def measure(kind, path, turns, questions):
    service = SERVICES[kind](path + ".empty")
    await service.add_session_to_memory(session("s", "first", turns[:2], 1))  # loads the embedding model
    empty = await saving(service, "dana", turns)
    await service.close()
    before = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20
    service, seconds = SERVICES[kind](path), []
    for question in questions:
        started = time.perf_counter()
        await service.search_memory(app_name="app", user_id="dana", query=question)
        seconds.append(time.perf_counter() - started)
    peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    print(f"{kind:5} first search {1000 * seconds[0]:.0f} ms, later ones {spread(seconds[1:])}", end=", ")
    print(f"{int(peak.split()[1]) / 1024 - before:.0f} MiB more memory")
    print(f"      saving a turn: empty store {empty}; this user {await saving(service, 'dana', turns)}", end="; ")
    print(f"another {await saving(service, 'lee', turns)}")
    await service.close()


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--turns", type=int, default=100_000)
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    conversations = json.loads(options.locomo.read_text())["conversations"]
    turns = [turn for each in conversations for own in each["sessions"] for turn in own["turns"]]
    questions = random.Random(0).sample([q["question"] for each in conversations for q in each["questions"]], 30)
    if options.measure:
        await measure(*options.measure, turns, questions)
        return
    Network.run = cache(Network.run)  # only while filling the store, since the texts repeat
    with scratch_home() as home:
        for kind, make in SERVICES.items():
            service = make(str(home / kind))
            for start in range(0, options.turns, SESSION_TURNS):
                chosen = [turns[at % len(turns)] for at in range(start, start + SESSION_TURNS)]
                await service.add_session_to_memory(session(f"s{start}", "dana", chosen, 1.6e9 + 600 * start))
            await service.close()
        for kind in SERVICES:
            command = [sys.executable, "-m", __spec__.name, options.locomo, "--measure", kind, home / kind]
            subprocess.run(command, check=True)


if __name__ == "__main__":
    asyncio.run(main())
