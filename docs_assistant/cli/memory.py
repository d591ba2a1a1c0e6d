"""The `memory` commands."""

import sys
import time
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console
from docs_assistant.cli.sessions import apps_of
from docs_assistant.errors import InputError
from docs_assistant.memory import episodes, erasure, facts, forgetting, scopes, transcripts, transfer
from docs_assistant.memory.facts import Fact, Source
from docs_assistant.memory.scopes import Scope
from docs_assistant.records import names
from docs_assistant.text import words
from docs_assistant.text.strings import checked_message, counted, decode, repair


async def list_facts(options: Namespace, resources: Resources) -> None:
    found = await _facts(resources, apps_of(options), history=options.history)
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
        for item in [each.item for each in await resources.memory.search(app, resources.settings.user, query)]:
            kind, who, at = (
                ("fact", "fact", item.made_at) if isinstance(item, Fact) else ("episode", item.author, item.at)
            )
            rows.append((item.id, console.ago(at), {"user": "you", app: "reply"}.get(who, who), item.text))
            if options.json:
                about = {"kind": kind, "app": app, "session_id": item.session_id, "at": console.stamp(at)}
                console.emit({"id": item.id, "text": item.text, **about})
    if not rows:
        console.remark("Nothing in memory matches.")
    elif not options.json:
        console.table(rows, ("ID", "WHEN", "FROM", "TEXT"))


async def add(options: Namespace, resources: Resources) -> None:
    app = names.APPS[options.agent or "docs"]
    fact = await resources.memory.add_fact(app, resources.settings.user, options.text, Source("added", time.time()))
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
        ids = await ids_starting(resources, apps, options.id)
        if len(ids) != 1:
            problem = f"{len(ids)} memories start with" if ids else "No memory has the id"
            raise InputError(f"{problem} {options.id!a}. Take an id from `memory list`, or use --matching TEXT.")
        request = forgetting.Request(ids=ids)
    counts = await resources.memory.forget(resources.settings.user, apps, request)
    text = (
        f"Forgot {counted(counts['facts'], 'fact')} and {counted(counts['messages'], 'remembered message')}, "
        f"and blanked that text in {counted(counts['sessions'], 'stored session')}.\nJournal notes stay."
    )
    console.result(
        options.json, {"id": options.id, "text": text, **counts}, text if counts.total() else "Nothing matched."
    )


async def ids_starting(resources: Resources, apps: Sequence[str], prefix: str) -> list[str]:
    def every_id(connection: Connection, scope: Scope) -> list[str]:
        known = [fact.id for fact in facts.every(connection, scope, history=True)]
        return known + [each.id for _, each in episodes.every(connection, scope)]

    ids = {
        each for app in apps for each in await resources.memory.read_scope(app, resources.settings.user, every_id, [])
    }
    return [prefix] if prefix in ids else [each for each in ids if prefix and each.startswith(prefix)]


async def prune(options: Namespace, resources: Resources) -> None:
    user, apps, now = resources.settings.user, apps_of(options), time.time()
    stale = [(app, fact) for app, fact in await _facts(resources, apps, history=True) if fact.is_stale(now)]
    everything = await resources.memory.read(transcripts.sessions, user, apps) if options.older_than else []
    old = [each for each in everything if now - each.updated_at > options.older_than * 86_400]

    def delete(connection: Connection) -> None:
        for app in apps:
            facts.remove(
                connection, scopes.claim(connection, app, user), [fact.id for own, fact in stale if own == app]
            )
            if doomed := [each.id for each in old if each.app == app]:
                erasure.delete_sessions(connection, user, app, doomed, now, with_facts=False)

    if (stale or old) and not options.dry_run:
        await resources.memory.destroy(delete)
    items = [("fact", fact.id, fact.text) for _, fact in stale]
    for kind, name, text in items + [("session", each.id, f"last used {console.ago(each.updated_at)}") for each in old]:
        console.result(options.json, {"id": name, "text": text, "kind": kind}, f"{kind} {name}: {text}")
    verb = "Would delete" if options.dry_run else "Deleted"
    console.remark(f"{verb} {counted(len(stale), 'fact')} and {counted(len(old), 'session')}.")


async def export(options: Namespace, resources: Resources) -> None:
    for app in apps_of(options):
        for record in transfer.records(app, await resources.memory.read(transfer.gather, app, resources.settings.user)):
            console.emit(record)


async def import_file(options: Namespace, resources: Resources) -> None:
    try:
        data = sys.stdin.buffer.read() if options.file == "-" else Path(options.file).read_bytes()
    except OSError as error:
        raise InputError(
            f"Cannot read {options.file}: {error.strerror}. Give a file that `memory export` wrote."
        ) from error
    bundles, user = transfer.parse(decode(data), apps_of(options)), resources.settings.user
    added = await resources.memory.write(
        lambda db: sum(transfer.restore(db, app, user, each) for app, each in bundles.items())
    )
    for app in bundles:
        await resources.memory.embed_all(app, user, resources.progress)
    console.result(options.json, {"imported": added}, f"Imported {counted(added, 'new item')}.")


async def _facts(resources: Resources, apps: Sequence[str], *, history: bool) -> list[tuple[str, Fact]]:
    read = partial(facts.every, history=history)
    return [
        (app, fact)
        for app in apps
        for fact in await resources.memory.read_scope(app, resources.settings.user, read, [])
    ]


def _record(app: str, fact: Fact) -> dict[str, Any]:
    times = {"made_at": fact.made_at, "used_at": fact.used_at, "ended_at": fact.ended_at}
    about = {
        "app": app,
        "confidence": fact.confidence,
        "origin": fact.origin,
        "session_id": fact.session_id,
        "uses": fact.uses,
    }
    return {"id": fact.id, "text": fact.text, **about, **{name: at and console.stamp(at) for name, at in times.items()}}


def _row(fact: Fact) -> tuple[str, ...]:
    use = f"{fact.uses}×, {console.ago(fact.used_at)}" if fact.uses else "never"
    note = f"[until {console.stamp(fact.ended_at)[:10]}] " if fact.ended_at else "[stale] " * fact.is_stale(time.time())
    origin = {"extracted": "heard", "remember": "told"}.get(fact.origin, fact.origin)
    return fact.id, console.ago(fact.made_at), use, f"{origin} {fact.session_id[:4]}".strip(), note + fact.text
