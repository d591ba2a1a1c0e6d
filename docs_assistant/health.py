"""The settings in force, what leaves the machine, and what is broken. Nothing here gives out a key."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from docs_assistant.agents.resources import Resources
from docs_assistant.database.location import claim_file, locate
from docs_assistant.errors import AssistantError, InputError
from docs_assistant.inference import weights
from docs_assistant.inference.embeddings import OFF
from docs_assistant.library import opening
from docs_assistant.library.library import Library
from docs_assistant.memory import schema
from docs_assistant.memory.migrations import MIGRATIONS
from docs_assistant.providers import naming, probing
from docs_assistant.settings import BUILTIN, DEFAULT_EMBEDDINGS, FORK, GEMINI_KEYS, Settings
from docs_assistant.team import roles
from docs_assistant.text.masking import mask
from docs_assistant.text.strings import counted, listed

_SHOWN = ("user", "pages", "model", "embeddings", "warm", "timeout")


@dataclass(frozen=True)
class Setting:
    name: str
    value: str
    origin: str


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str


def settings_in_force(settings: Settings) -> list[Setting]:
    values = {name: mask(str(getattr(settings, name))) for name in _SHOWN} | {"db": _database_name(settings)}
    if sets := [each.name for each in opening.sets_for(settings)]:
        values = {"docs" if name == "pages" else name: value for name, value in values.items()} | {"docs": listed(sets)}
    values |= {name: "set" for name in (*GEMINI_KEYS, naming.key_variable(settings.model)) if os.environ.get(name)}
    values |= {name: mask(value) for name, value in naming.routing(settings.model).items()}
    return [Setting(name, value, settings.origins.get(name, "environment")) for name, value in values.items()]


def leaving_the_machine(settings: Settings) -> list[str]:
    """This blocks."""
    lines = []
    if settings.model != BUILTIN and naming.is_model_name(settings.model):
        lines.append(f"{probing.WHAT_IS_SENT} go, masked, to {probing.destination(naming.canonical(settings.model))}.")
    if (database := _database_name(settings)).startswith("postgresql:"):
        lines.append(f"Sessions, state and memory go, masked, to {database}.")
    return lines


async def run_checks(resources: Resources) -> list[Check]:
    checks: dict[str, Callable[[], Awaitable[str]]] = {
        "database": lambda: _database(resources),
        "index": lambda: asyncio.to_thread(_index, resources),
        "embeddings": lambda: asyncio.to_thread(_embeddings, resources),
        "provider": lambda: asyncio.to_thread(probing.probe, resources.settings.model),
        "start-up": lambda: asyncio.to_thread(_start_up, resources.settings),
    }
    results = []
    for name, check in checks.items():
        try:
            results.append(Check(name, True, await check()))
        except AssistantError as error:
            results.append(Check(name, False, mask(str(error))))
    return results


def _database_name(settings: Settings) -> str:
    try:
        return str(locate(settings.db))
    except InputError:  # the database's check says why
        return "an unusable URL"


async def _database(resources: Resources) -> str:
    location = locate(resources.settings.db)
    if location.is_missing_file and location.path:
        if resources.settings.origins["db"] != "default" and not location.path.parent.is_dir():
            claim_file(location.path)  # raises, with the fix
        return "not made yet; the first question makes it"
    await resources.identify()
    tables = await resources.memory.prepare()
    await resources.memory.database.check_integrity()
    if location.path and location.path.stat().st_mode & 0o077:
        raise AssistantError(f"Other users can read {location}. Run: chmod 600 {location}")
    notes = [f"format {len(MIGRATIONS)}"]
    if team := await resources.memory.access():
        if team.is_owner and (loopholes := await resources.memory.read(roles.loopholes, team.owner)):
            raise AssistantError(" ".join(loopholes))
        notes.append("a team's, and you have its owner's rights" if team.is_owner else f"the team of {team.owner}")
    if location.is_postgres and schema.PGVECTOR_TABLE not in tables:
        notes.append("no pgvector, so vectors are compared on this machine")
    return "; ".join(notes)


def _index(resources: Resources) -> str:
    if not resources.embeddings.folder():  # a check downloads nothing
        resources.embeddings.problem = resources.embeddings.problem or "not downloaded"
    return ". ".join(map(_state_of, resources.docs.every))


def _state_of(library: Library) -> str:
    library.refresh()
    if library.contents.trouble:
        raise AssistantError(f"The last refresh of {library.name} failed. {library.contents.trouble}")
    report = library.report()
    notes = [f"{counted(report.pages, 'page')} of {library.name}"]
    if report.unembedded and not library.embeddings.problem:
        notes.append(f"{counted(report.unembedded, 'passage')} still to embed")
    if report.skipped:
        notes.append(f"{len(report.skipped)} skipped in whole or in part, which `docs-assistant index` lists")
    return "; ".join(notes)


def _embeddings(resources: Resources) -> str:
    embeddings = resources.embeddings
    if embeddings.name.lower() == OFF:
        return "off, so search is by keyword"
    if not embeddings.folder() or not (encoder := embeddings.encoder()):
        raise AssistantError(
            f"{embeddings.name} is not usable here, so search is by keyword. Run `docs-assistant index` to download "
            "it from huggingface.co, or set DOCS_ASSISTANT_EMBEDDINGS to a local folder or to off."
        )
    is_fitted = encoder.identity == weights.load(DEFAULT_EMBEDDINGS).identity
    caveat = (
        "" if is_fitted else "; nothing was fitted for it, so answers have no confidence and `answered` is less sure"
    )
    return f"{encoder.dimensions} dimensions, on this machine{caveat}"


def _start_up(settings: Settings) -> str:
    if settings.warm:
        return f"warm, in {settings.warm_mode} mode"
    if settings.warm_mode == FORK:
        return "cold, so each question takes seconds. DOCS_ASSISTANT_WARM=1 makes it instant"
    return (
        f"cold, so each question takes seconds. To try the warm start, put DOCS_ASSISTANT_WARM=spawn in "
        f"{settings.folders.config / '.env'}; it has been tested only on Linux"
    )
