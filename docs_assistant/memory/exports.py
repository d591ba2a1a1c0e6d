"""The lines of `memory export`, and reading them back."""

import asyncio
import json
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, ValidationError, model_validator

from docs_assistant.errors import InputError
from docs_assistant.memory import clock, episodes, facts, summaries, transfer
from docs_assistant.memory.episodes import Episode
from docs_assistant.memory.facts import Fact
from docs_assistant.memory.store import Memory
from docs_assistant.memory.transfer import Bundle
from docs_assistant.notices import Progress
from docs_assistant.records.outside import first_problem
from docs_assistant.records.statement import Statement
from docs_assistant.text.masking import mask, mask_data
from docs_assistant.text.strings import MAX_ID_CHARS, digest, repair

FORMAT = 1
_TIMES = {"at", "made_at", "used_at"}  # now, where a line has none

_Text = Annotated[str, AfterValidator(repair)]
_Number = Annotated[float, Field(ge=0, lt=2**35)]  # as a time, that is past the year 3000


class _Line(BaseModel, strict=True):
    """What every kind of line has. All but `text` may be left out, or null."""

    format: int = FORMAT
    app: _Text | None = None
    kind: Literal["fact", "episode", "summary"] = "fact"
    id: _Text | None = None
    text: _Text
    session_id: _Text = ""
    event_id: _Text = ""
    metadata: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, written: Any) -> Any:
        if isinstance(written, dict):
            return {key: value for key, value in written.items() if value is not None}
        return written


class _EpisodeLine(_Line):
    invocation_id: _Text = ""
    author: _Text = "user"
    role: _Text = "user"
    at: _Number = 0.0


class _FactLine(_Line):
    topic: _Text | None = None
    value: _Text | None = None
    confidence: _Number = 1.0
    origin: _Text = "imported"
    made_at: _Number = 0.0
    used_at: _Number = 0.0
    uses: int = Field(default=0, ge=0, lt=2**31)
    ended_at: _Number = 0.0


_KINDS: dict[str, type[_Line]] = {"fact": _FactLine, "episode": _EpisodeLine, "summary": _Line}


async def export_lines(memory: Memory, user: str, apps: Sequence[str]) -> list[dict[str, Any]]:
    return [line for app in apps for line in _lines(app, await memory.read(transfer.gather, app, user))]


async def import_lines(memory: Memory, user: str, apps: Sequence[str], text: str, progress: Progress) -> int:
    """Every line is checked before any is stored. Returns how many items were new."""
    lines = [_parsed(written, number, apps) for number, written in enumerate(text.split("\n"), 1) if written.strip()]
    bundles: dict[str, Bundle] = {}
    now = await memory.now(user)
    for number, line in enumerate(lines):
        for name in _TIMES & type(line).model_fields.keys() - line.model_fields_set:
            setattr(line, name, now + number * clock.TICK_SECONDS)
        await asyncio.to_thread(_add, line, bundles.setdefault(line.app or apps[0], Bundle()), memory.reader.read_fact)
    before = await memory.facts_of(user, list(bundles), history=True)
    added = await memory.write(lambda db: sum(transfer.restore(db, app, user, each) for app, each in bundles.items()))
    for app, bundle in bundles.items():
        await memory.reconcile(app, user, bundle.facts, [fact for owner, fact in before if owner == app])
        await memory.embed_all(app, user, progress)
    return added


def _lines(app: str, bundle: Bundle) -> Iterator[dict[str, Any]]:
    head = {"format": FORMAT, "app": app}
    yield from ({"kind": "fact", **vars(each), **head} for each in bundle.facts)
    yield from ({"kind": "episode", **vars(each), **head} for each in bundle.episodes)
    yield from ({"kind": "summary", "id": name, "text": text, **head} for name, text in bundle.summaries.items())


def _parsed(written: str, number: int, apps: Sequence[str]) -> _Line:
    try:
        fields = json.loads(written)
        line = _KINDS[_Line.model_validate(fields).kind].model_validate(fields)
    except ValidationError as error:
        problem = first_problem(error)
    except (ValueError, RecursionError):
        problem = "it is not JSON"
    else:
        if not (problem := _problem(line, apps)):
            return line
    raise InputError(
        f"Line {number} cannot be imported: {problem}. Nothing was imported; "
        "give one record a line, as `memory export` writes them."
    )


def _problem(line: _Line, apps: Sequence[str]) -> str:
    if line.format > FORMAT:
        return "a newer docs-assistant wrote it"
    if line.app and line.app not in apps:
        return f"its app is none of {', '.join(apps)}"
    if not line.text.strip():
        return "it has no text"
    return "the fact is too long" if line.kind == "fact" and len(line.text) > episodes.MAX_CHARS else ""


def _add(line: _Line, bundle: Bundle, read_fact: Callable[[str], Statement]) -> None:
    if isinstance(line, _FactLine):
        is_read = line.topic is not None and line.value is not None
        bundle.facts.append(_fact(line, Statement(mask(line.text)) if is_read else read_fact(mask(line.text))))
    elif isinstance(line, _EpisodeLine):
        bundle.episodes.append(
            Episode(
                id=(line.id or "e" + digest(line.text, length=13))[:MAX_ID_CHARS],
                session_id=line.session_id,
                event_id=line.event_id,
                invocation_id=line.invocation_id,
                author=line.author,
                role=line.role,
                text=line.text,
                at=line.at,
                metadata=line.metadata,
            )
        )
    else:
        bundle.summaries[line.id or ""] = line.text[: summaries.MAX_CHARS]


def _fact(line: _FactLine, statement: Statement) -> Fact:
    value = statement.value if line.value is None else line.value
    name = (line.id or "f" + digest(line.text, length=8))[:MAX_ID_CHARS]
    return Fact(
        id=name,
        text=statement.text,
        topic=mask(facts.new_topic(statement.topic, name) if line.topic is None else line.topic),
        value=mask(value) if statement.text == line.text else "",  # if a secret was masked, this may be that secret
        confidence=min(line.confidence, 1.0),
        origin=line.origin,
        session_id=line.session_id,
        event_id=line.event_id,
        made_at=line.made_at,
        used_at=line.used_at,
        uses=line.uses,
        ended_at=line.ended_at or None,
        metadata=mask_data(line.metadata),
    )
