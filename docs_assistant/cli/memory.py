"""The `memory` commands."""

import sys
import time
from argparse import Namespace
from pathlib import Path
from typing import Any

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console
from docs_assistant.cli.flags import apps_of
from docs_assistant.errors import InputError
from docs_assistant.memory import exports, forgetting, pruning
from docs_assistant.memory.facts import Fact, Source
from docs_assistant.records import names
from docs_assistant.text import words
from docs_assistant.text.strings import checked_message, counted, decode, repair, stamp


async def list_facts(options: Namespace, resources: Resources) -> None:
    found = await resources.memory.facts_of(resources.settings.user, apps_of(options), history=options.history)
    if options.json:
        for app, fact in found:
            console.emit(_record(app, fact))
    elif found:
        console.table([_row(fact) for _, fact in found], ("ID", "MADE", "USED", "ORIGIN", "FACT"))
    else:
        console.remark("No facts yet. Tell the assistant about yourself, or use `memory add`.")


async def search(options: Namespace, resources: Resources) -> None:
    query, rows = checked_message(options.query, "query"), []
    for app in apps_of(options):
        for found in await resources.memory.search(app, resources.settings.user, query):
            item = found.item
            kind, who = ("fact", "fact") if isinstance(item, Fact) else ("episode", item.author)
            rows.append((item.id, console.ago(found.at), {"user": "you", app: "reply"}.get(who, who), item.text))
            if options.json:
                about = {"kind": kind, "app": app, "session_id": item.session_id, "at": stamp(found.at)}
                console.emit({"id": item.id, "text": item.text, **about})
    if not rows:
        console.remark("Nothing in memory matches.")
    elif not options.json:
        console.table(rows, ("ID", "WHEN", "FROM", "TEXT"))


async def add(options: Namespace, resources: Resources) -> None:
    app = names.APPS[options.agent or "docs"]
    fact = await resources.memory.add_fact(app, resources.settings.user, options.text, Source("added"))
    console.result(options.json, _record(app, fact), f"Remembered as {fact.id}: {fact.text}")


async def forget(options: Namespace, resources: Resources) -> None:
    apps = apps_of(options)
    if options.all:
        if sys.stdin and sys.stdin.isatty() and not options.yes:
            console.confirm(f"Forget every fact and remembered message of {resources.settings.user}?", "")
        request = forgetting.Request(everything=True)
    elif options.matching is not None:
        if not words.words(options.matching):
            raise InputError("--matching needs at least one word. Use --all to forget everything.")
        request = forgetting.Request(phrases=[repair(options.matching)])
    else:
        ids = await resources.memory.ids_starting(resources.settings.user, apps, options.id)
        if len(ids) != 1:
            problem = f"{len(ids)} memories start with" if ids else "No memory has the id"
            raise InputError(f"{problem} {options.id!a}. Take an id from `memory list`, or use --matching TEXT.")
        request = forgetting.Request(ids=ids)
    gone = await resources.memory.forget(resources.settings.user, apps, request)
    text = (
        f"Forgot {counted(gone.facts, 'fact')} and {counted(gone.messages, 'remembered message')}, "
        f"and blanked that text in {counted(gone.sessions, 'stored session')}.\nJournal notes stay."
    )
    counts = gone.only("facts", "messages", "sessions")
    shown = text if any(counts.values()) else "Nothing matched."
    console.result(options.json, {"id": options.id, "text": text, **counts}, shown)


async def prune(options: Namespace, resources: Resources) -> None:
    user = resources.settings.user
    gone = await pruning.prune(resources.memory, user, apps_of(options), options.older_than, dry_run=options.dry_run)
    items = [("fact", fact.id, fact.text) for _, fact in gone.facts]
    items += [("session", each.id, f"last used {console.ago(each.updated_at)}") for each in gone.sessions]
    for kind, name, text in items:
        console.result(options.json, {"id": name, "text": text, "kind": kind}, f"{kind} {name}: {text}")
    verb = "Would delete" if options.dry_run else "Deleted"
    console.remark(f"{verb} {counted(len(gone.facts), 'fact')} and {counted(len(gone.sessions), 'session')}.")


async def export(options: Namespace, resources: Resources) -> None:
    for line in await exports.export_lines(resources.memory, resources.settings.user, apps_of(options)):
        console.emit(line)


async def import_file(options: Namespace, resources: Resources) -> None:
    try:
        data = sys.stdin.buffer.read() if options.file == "-" else Path(options.file).read_bytes()
    except OSError as error:
        raise InputError(
            f"Cannot read {options.file}: {error.strerror}. Give a file that `memory export` wrote."
        ) from error
    user = resources.settings.user
    added = await exports.import_lines(resources.memory, user, apps_of(options), decode(data), resources.progress)
    console.result(options.json, {"imported": added}, f"Imported {counted(added, 'new item')}.")


def _record(app: str, fact: Fact) -> dict[str, Any]:
    times = {"made_at": fact.made_at, "used_at": fact.used_at, "ended_at": fact.ended_at}
    about = {
        "app": app,
        "confidence": fact.confidence,
        "origin": fact.origin,
        "session_id": fact.session_id,
        "uses": fact.uses,
    }
    return {"id": fact.id, "text": fact.text, **about, **{name: at and stamp(at) for name, at in times.items()}}


def _row(fact: Fact) -> tuple[str, ...]:
    use = f"{fact.uses}×, {console.ago(fact.used_at)}" if fact.uses else "never"
    note = "[stale] " if fact.is_stale(time.time()) else ""
    if fact.ended_at:
        note = f"[until {stamp(fact.ended_at)[:10]}] "
    origin = {"extracted": "heard", "remember": "told"}.get(fact.origin, fact.origin)
    return fact.id, console.ago(fact.made_at), use, f"{origin} {fact.session_id[:4]}".strip(), note + fact.text
