"""`DatabaseMemoryService` as a server uses it: many writers and readers at once, in several busy processes.

In each round, three services share a new SQLite file. Nine sessions are saved while three searches run.
"""

import argparse
import asyncio
import subprocess
import sys
import tempfile
import time

from google.adk.events import Event
from google.adk.sessions import Session
from google.genai import types

from docs_assistant import DatabaseMemoryService

OWNER = {"app_name": "shop", "user_id": "dana"}
WRITERS = 9


async def one_round(path):
    """Whether every session can be found afterwards."""
    services = [DatabaseMemoryService(path) for _ in range(3)]
    events = [Event(author="user", content=types.UserContent(f"Gateway {n} is up.")) for n in range(WRITERS)]
    sessions = [Session(id=event.id, events=[event], **OWNER) for event in events]
    try:
        await asyncio.gather(
            *(services[n % 3].add_session_to_memory(session) for n, session in enumerate(sessions)),
            *(service.search_memory(query="gateway", **OWNER) for service in services),
        )
        return len((await services[0].search_memory(query="gateway", **OWNER)).memories) == WRITERS
    finally:
        await asyncio.gather(*(service.close() for service in services))


def work(rounds):
    """Prints the seconds of each round that went right. A crash ends the process, and so loses the rest."""
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as folder:
            started = time.perf_counter()
            if asyncio.run(one_round(f"{folder}/memory.db")):
                print(time.perf_counter() - started, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--processes", type=int, default=4)
    parser.add_argument("--rounds", type=int, default=150, help="in each process")
    parser.add_argument("--worker", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.worker:
        return work(options.rounds)
    command = [sys.executable, "-m", __spec__.name, "--worker", "--rounds", str(options.rounds)]
    workers = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(options.processes)]
    seconds = [float(line) for worker in workers for line in worker.communicate()[0].split()]
    wanted, statuses = options.processes * options.rounds, [worker.returncode for worker in workers]
    print(f"{len(seconds)} of {wanted} rounds went right, the slowest in {max(seconds, default=0):.1f} s.")
    print(f"Exit statuses: {statuses}")
    return int(len(seconds) != wanted or any(statuses))


if __name__ == "__main__":
    sys.exit(main())
