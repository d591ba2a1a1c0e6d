"""recall@10 on LoCoMo, beside ADK's two memory services."""

import argparse
import asyncio
import json
import statistics
import uuid
from datetime import datetime
from pathlib import Path

from google.adk.events import Event
from google.adk.memory import InMemoryMemoryService, SqliteMemoryService
from google.adk.sessions import Session
from google.genai import types

from benchmarks.common import scratch_home
from docs_assistant import DatabaseMemoryService


def sessions_of(conversation, app):
    for session in conversation["sessions"]:
        at = datetime.fromisoformat(session["date"]).timestamp()
        events = [
            Event(id=turn["id"], author=turn["speaker"], timestamp=at, content=types.UserContent(turn["text"]))
            for turn in session["turns"]
        ]
        yield Session(id=session["id"], app_name=app, user_id=conversation["id"], events=events)


async def recall_at_10(service, conversations):
    app, shares = f"benchmark_{uuid.uuid4().hex}", []
    for conversation in conversations:
        for session in sessions_of(conversation, app):
            await service.add_session_to_memory(session)
        for question in conversation["questions"]:
            found = await service.search_memory(app_name=app, user_id=conversation["id"], query=question["question"])
            ids = {entry.custom_metadata.get("event_id", entry.id) for entry in found.memories[:10]}
            shares.append(len(ids & set(question["evidence"])) / len(set(question["evidence"])))
    return 100 * statistics.mean(shares)


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--postgres", metavar="URL", help="also measure on this scratch database")
    options = parser.parse_args()
    conversations = json.loads(options.locomo.read_text())["conversations"]
    with scratch_home() as home:
        services = {
            "ADK InMemoryMemoryService": InMemoryMemoryService(),
            "ADK SqliteMemoryService": SqliteMemoryService(home / "adk.db"),
            "ours, embeddings off": DatabaseMemoryService(str(home / "off.db"), embeddings="off"),
            "ours": DatabaseMemoryService(str(home / "ours.db")),
            **({"ours, PostgreSQL": DatabaseMemoryService(options.postgres)} if options.postgres else {}),
        }
        for name, service in services.items():
            print(f"{name:28}{await recall_at_10(service, conversations):5.1f}", flush=True)
            if hasattr(service, "close"):
                await service.close()


if __name__ == "__main__":
    asyncio.run(main())
