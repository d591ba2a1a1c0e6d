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
from docs_assistant.memory import schema
from docs_assistant.providers import naming, probing
from docs_assistant.settings import BUILTIN, DEFAULT_EMBEDDINGS, GEMINI_KEYS, Settings
from docs_assistant.text.masking import mask
from docs_assistant.text.strings import counted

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
    tables = await resources.memory.prepare()
    await resources.memory.database.check_integrity()
    if location.path and location.path.stat().st_mode & 0o077:
        raise AssistantError(f"Other users can read {location}. Run: chmod 600 {location}")
    if location.is_postgres and schema.PGVECTOR_TABLE not in tables:
        return f"format {len(schema.MIGRATIONS)}; no pgvector, so vectors are compared on this machine"
    return f"format {len(schema.MIGRATIONS)}"


def _index(resources: Resources) -> str:
    library = resources.library
    if not resources.embeddings.folder():  # a check downloads nothing
        resources.embeddings.problem = resources.embeddings.problem or "not downloaded"
    library.refresh()
    report = library.report()
    notes = [f"{counted(report.pages, 'page')} of {library.site.product}"]
    if report.unembedded and not resources.embeddings.problem:
        notes.append(f"{counted(report.unembedded, 'passage')} still to embed")
    if report.skipped:
        notes.append(f"{len(report.skipped)} skipped, which `docs-assistant index` lists")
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
