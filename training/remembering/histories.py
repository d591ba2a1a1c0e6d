"""What users said, and what is then asked of their memory: LoCoMo's long conversations, and our short ones."""

import json
import random
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from google.adk.events import Event
from google.genai import types

SHORT_FILE = Path(__file__).parent.parent / "memories.jsonl"
_START = datetime(2024, 1, 1, 12).timestamp()
_DAY = 86_400
_JOINED = 4
_UNRELATED_PER_CONVERSATION = 60


@dataclass(frozen=True)
class Query:
    text: str
    evidence: frozenset[str] = frozenset()
    """The ids of the events that answer it. An unrelated query has none."""


@dataclass(frozen=True)
class History:
    user: str
    sessions: dict[str, list[Event]]
    queries: list[Query]
    is_long: bool
    fold: int
    """Histories of one fold are left out of a fit together."""
    is_joined: bool = False


def load(locomo: Path, seed: int) -> list[History]:
    """Each long conversation is a fold. It is also asked some of the unrelated queries of its fold's short ones."""
    conversations = json.loads(locomo.read_text("utf-8"))["conversations"]
    lines = SHORT_FILE.read_text("utf-8").splitlines()
    short = [_short(json.loads(line), at, at % len(conversations)) for at, line in enumerate(lines)]
    long, chance = [], random.Random(seed)
    for fold, conversation in enumerate(conversations):
        history = _long(conversation, fold)
        unrelated = [query for each in short if each.fold == fold for query in each.queries if not query.evidence]
        unrelated = chance.sample(unrelated, min(len(unrelated), _UNRELATED_PER_CONVERSATION))
        long.append(replace(history, queries=history.queries + unrelated))
    folds = [[each for each in short if each.fold == fold] for fold in range(len(conversations))]
    return long + short + [_joined(own[at : at + _JOINED]) for own in folds for at in range(0, len(own), _JOINED)]


def _joined(users: list[History]) -> History:
    """A memory of middling size, as somebody's who uses several products."""
    sessions = {name: events for each in users for name, events in each.sessions.items()}
    queries = [query for each in users for query in each.queries]
    return History(f"{users[0].user} and others", sessions, queries, False, users[0].fold, is_joined=True)


def _long(conversation: dict, fold: int) -> History:
    sessions = {
        session["id"]: [
            _event(turn["id"], turn["speaker"], turn["text"], datetime.fromisoformat(session["date"]).timestamp())
            for turn in session["turns"]
        ]
        for session in conversation["sessions"]
    }
    queries = [Query(each["question"], frozenset(each["evidence"])) for each in conversation["questions"]]
    return History(f"conversation {conversation['id']}", sessions, queries, True, fold)


def _short(user: dict, number: int, fold: int) -> History:
    """One exchange to a session. Both of its messages are evidence."""
    sessions = {
        f"{number}:{day}": [
            _event(f"{number}:{day}:{at}", author, text, _START + day * _DAY + at)
            for at, (author, text) in enumerate(zip(("user", "docs_assistant"), exchange, strict=True))
        ]
        for day, exchange in enumerate(user["exchanges"])
    }
    related = [Query(text, frozenset(each.id for each in sessions[f"{number}:{day}"])) for text, day in user["queries"]]
    return History(f"user {number}", sessions, related + [Query(text) for text in user["unrelated"]], False, fold)


def _event(name: str, author: str, text: str, at: float) -> Event:
    return Event(id=name, author=author, timestamp=at, content=types.UserContent(text))
