"""`doctor`: the settings in force, what leaves the machine, and what is broken. It prints no key."""

import json
import os
import urllib.error
import urllib.request
from argparse import Namespace
from collections.abc import Callable

from docs_assistant.agents import providers
from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console, running
from docs_assistant.database.core import is_postgres, run
from docs_assistant.database.failures import damaged
from docs_assistant.database.location import claim_file, locate
from docs_assistant.errors import AssistantError
from docs_assistant.inference.embeddings import OFF
from docs_assistant.memory import schema
from docs_assistant.settings import BUILTIN, GEMINI_KEYS, Settings, env_files
from docs_assistant.text.masking import mask
from docs_assistant.text.strings import counted

_PROBE_SECONDS = 5


def doctor(options: Namespace, resources: Resources) -> int:
    settings = resources.settings
    values = {
        name: mask(str(getattr(settings, name))) for name in ("user", "pages", "model", "embeddings", "warm", "timeout")
    }
    values["db"] = _attempt(lambda: str(locate(settings.db)), otherwise="an unusable URL")
    values |= {
        name: "set"
        for name in dict.fromkeys((*GEMINI_KEYS, providers.key_variable(settings.model)))
        if os.environ.get(name)
    }
    chosen = [
        {"setting": name, "value": value, "from": settings.origins.get(name, "environment")}
        for name, value in values.items()
    ]
    checks = []
    for name, check in (
        ("database", _database),
        ("index", _index),
        ("embeddings", _embeddings),
        ("provider", _provider),
    ):
        try:
            checks.append({"check": name, "ok": True, "detail": check(resources)})
        except AssistantError as error:
            checks.append({"check": name, "ok": False, "detail": mask(str(error))})
    leaving = _leaving(settings, values["db"])
    if options.json:
        for record in (*chosen, {"leaves_this_machine": leaving}, *checks):
            console.emit(record)
    else:
        console.say("Settings")
        for each in chosen:
            console.say(f"  {each['setting']:<11} {each['value']}  ({each['from']})")
        console.say(
            f"  {'.env files':<11} "
            + ", ".join(f"{path}{'' if path.is_file() else ' (absent)'}" for path in env_files(settings.folders))
        )
        console.say(
            "\nWhat leaves this machine\n" + "\n".join(f"  {line}" for line in leaving or ["Nothing."]) + "\n\nHealth"
        )
        for result in checks:
            console.say(f"  {'ok   ' if result['ok'] else 'FAULT'} {result['check']:<11} {result['detail']}")
    return int(not all(each["ok"] for each in checks))


def _attempt(work: Callable[[], str], otherwise: str) -> str:
    try:
        return work()
    except AssistantError:
        return otherwise


def _leaving(settings: Settings, database: str) -> list[str]:
    lines = []
    if settings.model != BUILTIN and (model := _attempt(lambda: providers.canonical(settings.model), "")):
        provider = mask(providers.address(model))
        lines.append(f"Questions, recent turns, passages, facts and recalled text go, masked, to {provider}.")
    if database.startswith("postgresql:"):
        lines.append(f"Sessions, state and memory go, masked, to {database}.")
    return lines


def _database(resources: Resources) -> str:
    location = locate(resources.settings.db)
    if location.path and not location.path.exists():
        if resources.settings.origins["db"] != "default" and not location.path.parent.is_dir():
            claim_file(location.path)  # raises, with the fix
        return "not made yet; the first question makes it"

    async def check() -> str:
        async with resources:
            tables = await resources.memory.prepare()
            verdict = await resources.memory.read(
                lambda db: "ok" if is_postgres(db) else run(db, "PRAGMA quick_check(1)").scalar()
            )
        if verdict != "ok":
            raise damaged(location)
        if location.path and location.path.stat().st_mode & 0o077:
            raise AssistantError(f"Other users can read {location}. Run: chmod 600 {location}")
        lacks_pgvector = location.is_postgres and schema.PGVECTOR_TABLE not in tables
        return (
            f"format {len(schema.MIGRATIONS)}"
            + "; no pgvector, so vectors are compared on this machine" * lacks_pgvector
        )

    return running.run_async(check())


def _index(resources: Resources) -> str:
    library = resources.library
    if not resources.embeddings.files():  # a check downloads nothing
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
    if not embeddings.files() or not (encoder := embeddings.encoder()):
        raise AssistantError(
            f"{embeddings.name} is not usable here, so search is by keyword. Run `docs-assistant index` to download "
            "it from huggingface.co, or set DOCS_ASSISTANT_EMBEDDINGS to a local folder or to off."
        )
    return f"{encoder.dimensions} dimensions, on this machine"


def _provider(resources: Resources) -> str:
    """Asks only whether the model exists, which costs nothing."""
    model = providers.canonical(resources.settings.model)
    if model == BUILTIN:
        return "the built-in model needs none"
    address = providers.address(model).rstrip("/")
    if model.startswith(providers.OLLAMA):
        body = json.dumps({"model": model.removeprefix(providers.OLLAMA)}).encode()
        url, data, headers = f"{address}/api/show", body, {"Content-Type": "application/json"}
    elif "/" not in model and (key := next(filter(None, map(os.environ.get, GEMINI_KEYS)), None)):
        url, data, headers = f"{address}/v1beta/models/{model}", None, {"x-goog-api-key": key}
    elif "/" in model:
        has_key = os.environ.get(providers.key_variable(model))
        if not has_key and model.startswith(("openai/", "anthropic/", "gemini/", "groq/", "mistral/", "openrouter/")):
            raise AssistantError(f"{model} has no API key. Set {providers.key_variable(model)} in .env.")
        return f"{model} is not probed; ask a question to try it"
    else:
        raise AssistantError(f"{model} has no API key. Set GOOGLE_API_KEY in .env, or use --model builtin.")
    try:
        urllib.request.urlopen(urllib.request.Request(url, data, headers), timeout=_PROBE_SECONDS).close()
    except urllib.error.HTTPError as error:
        error.message = error.read(500).decode(errors="replace")  # type: ignore[attr-defined]
        raise AssistantError(providers.explain(error, model)) from error
    except (OSError, ValueError) as error:
        raise AssistantError(providers.explain(ConnectionError("cannot connect"), model)) from error
    return f"{model} is available"
