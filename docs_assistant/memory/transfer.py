"""One user's memory as JSON records, and back, with nothing lost on the way."""

import json
import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import Connection

from docs_assistant.errors import InputError
from docs_assistant.memory import episodes, facts, scopes, summaries
from docs_assistant.memory.episodes import Episode
from docs_assistant.memory.facts import Fact
from docs_assistant.memory.store import cleaned
from docs_assistant.memory.transcripts import Json
from docs_assistant.text.masking import mask, mask_data
from docs_assistant.text.strings import digest, repair
from docs_assistant.understanding import extraction

FORMAT = 1


@dataclass
class Bundle:
    """What one app remembers of one user."""

    facts: list[Fact] = field(default_factory=list)
    episodes: list[Episode] = field(default_factory=list)
    summaries: dict[str, str] = field(default_factory=dict)
    """Those that a chat model wrote, by session. The others are extracted again."""


def gather(connection: Connection, app: str, user: str) -> Bundle:
    if not (scope := scopes.find(connection, app, user)):
        return Bundle()
    written = {name: text for name, (text, by_model) in summaries.of_scope(connection, scope).items() if by_model}
    return Bundle(
        facts.every(connection, scope, history=True), [each for _, each in episodes.every(connection, scope)], written
    )


def restore(connection: Connection, app: str, user: str, bundle: Bundle) -> int:
    """Add what is not there yet. Importing is deliberate, so it also brings back what was forgotten."""
    scope = scopes.claim(connection, app, user)
    present = {each.id for _, each in episodes.every(connection, scope)}
    fresh = list({each.id: cleaned(each) for each in bundle.episodes if each.id not in present}.values())
    episodes.add(connection, scope, fresh)
    for session_id, summary in bundle.summaries.items():
        summaries.store(connection, scope, session_id, mask(summary), by_model=True)
    added = sum(facts.insert(connection, scope, fact) for fact in bundle.facts)
    facts.end_superseded(connection, scope)
    return len(fresh) + added


def records(app: str, bundle: Bundle) -> Iterable[Json]:
    head = {"format": FORMAT, "app": app}
    yield from ({"kind": "fact", **vars(each), **head} for each in bundle.facts)
    yield from ({"kind": "episode", **vars(each), **head} for each in bundle.episodes)
    yield from ({"kind": "summary", "id": name, "text": text, **head} for name, text in bundle.summaries.items())


def parse(text: str, apps: Sequence[str]) -> dict[str, Bundle]:
    """Check every line before any is stored. A line with only `text` is a fact for the first app."""
    bundles: dict[str, Bundle] = {}
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                _add_record(json.loads(line), bundles, apps)
        except (ValueError, OverflowError, RecursionError) as error:
            problem = "it is not JSON" if isinstance(error, json.JSONDecodeError | RecursionError) else str(error)
            raise InputError(
                f"Line {number} cannot be imported: {problem}. Nothing was imported; "
                "give one record a line, as `memory export` writes them."
            ) from error
    return bundles


def _add_record(record: Any, bundles: dict[str, Bundle], apps: Sequence[str]) -> None:
    if not isinstance(record, dict):
        raise ValueError("it is not a JSON object")

    def get(name: str, default: Any) -> Any:
        value = default if record.get(name) is None else record[name]
        if isinstance(default, float) and type(value) is int:
            value = float(value)
        if type(value) is not type(default) or (
            isinstance(value, int | float)
            and not (math.isfinite(value) and 0 <= value < (2**31 if type(value) is int else 2**35))
        ):
            raise ValueError(f"its {name} is not valid")
        return repair(value) if isinstance(value, str) else value

    app, kind, text, now = get("app", apps[0]), get("kind", "fact"), get("text", ""), time.time()
    if get("format", FORMAT) > FORMAT:
        raise ValueError("a newer docs-assistant wrote it")
    if app not in apps or kind not in ("fact", "episode", "summary") or not text.strip():
        raise ValueError("it has no text" if not text.strip() else "its app or kind is unknown")
    bundle = bundles.setdefault(app, Bundle())
    origin = {name: get(name, "") for name in ("session_id", "event_id")}
    if kind == "summary":
        bundle.summaries[get("id", "")] = text[: summaries.MAX_CHARS]
    elif kind == "episode":
        said = {"author": get("author", "user"), "role": get("role", "user"), "invocation_id": get("invocation_id", "")}
        name = get("id", "e" + digest(text, length=13))[:128]
        bundle.episodes.append(
            Episode(name, text=text, at=get("at", now), metadata=get("metadata", {}), **origin, **said)
        )
    elif len(text) > episodes.MAX_CHARS:
        raise ValueError("the fact is too long")
    else:
        statement = extraction.understand(mask(text))
        fact = Fact(
            id=get("id", "f" + digest(text, length=8))[:128],
            text=statement.text,
            topic=mask(get("topic", statement.topic)),
            value=get("value", statement.value) if statement.text == text else "",
            confidence=min(get("confidence", 1.0), 1.0),
            origin=get("origin", "imported"),
            made_at=get("made_at", now),
            used_at=get("used_at", now),
            uses=get("uses", 0),
            metadata=mask_data(get("metadata", {})),
            **origin,
        )
        bundle.facts.append(replace(fact, value=mask(fact.value), ended_at=get("ended_at", 0.0) or None))
