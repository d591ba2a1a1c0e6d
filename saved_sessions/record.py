"""Record the saved sessions again: `python -m saved_sessions.record [--model NAME]`, from the checkout."""

import argparse
import asyncio
import contextlib
import io
import json
import tempfile
from types import SimpleNamespace

import session_client
from docs_assistant import settings
from docs_assistant.folders import BUNDLED_PAGES
from saved_sessions.replay import FOLDER

ROLLBACK = "I am on docuctl 1.x. How do I roll back production to r41?"
WHICH_VERSION = "Which docuctl version am I using?"
RECALL = "Which release did you tell me to revert production to earlier?"

# The agent, the user, and each run's question with its flags. All share one database, in this order.
SCRIPTS = {
    "dana": ("docs", "dana", [(ROLLBACK, {"remember": True, "followup": RECALL}), (WHICH_VERSION, {})]),
    "lee": ("docs", "lee", [(WHICH_VERSION, {})]),
    "journal": (
        "journal",
        "dana",
        [("log: restarted the billing worker", {}), ("Get session summary", {"resume": True})],
    ),
    "tutor": ("tutor", "lee", [("Teach me about logging in", {}), ("Get recommendations", {"resume": True})]),
}


async def record(model: str, database: str) -> dict[str, dict]:
    sessions = {}
    for name, (agent, user, runs) in SCRIPTS.items():
        turns: list[dict] = []
        for question, flags in runs:
            session = turns[-1]["session_id"] if flags.get("resume") else None
            chosen = {"remember": False, "followup": None, **flags, "session": session, "question": question}
            options = SimpleNamespace(agent=agent, user=user, db=database, model=model, pages=BUNDLED_PAGES, **chosen)
            with contextlib.redirect_stdout(io.StringIO()):
                lines = await session_client.run_questions(options)
            turns += [
                {"question": asked, **line} for asked, line in zip((question, options.followup), lines, strict=False)
            ]
        for transcript in (turn["transcript"] for turn in turns):
            for entry in transcript[:-1]:
                entry.update({"before_call": True} if entry["type"] == "text" else {})
        sessions[name] = {"model": model, "agent": agent, "turns": turns}
    return sessions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="default: the configured one")
    model = settings.load(parser.parse_args()).model
    with tempfile.TemporaryDirectory() as folder:
        sessions = asyncio.run(record(model, f"{folder}/recording.db"))
    for name, saved in sessions.items():
        (FOLDER / f"{name}.json").write_text(json.dumps(saved, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
        print(f"Recorded {name}.json with {model}.")


if __name__ == "__main__":
    main()
