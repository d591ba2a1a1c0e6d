"""`answers`: the team's verified answers."""

import asyncio
import textwrap
from argparse import Namespace
from typing import Any

from docs_assistant import wording
from docs_assistant.agents.corrections import exporting, keeping
from docs_assistant.agents.corrections.anchoring import Standing
from docs_assistant.agents.corrections.asking import last_asked
from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console, showing
from docs_assistant.errors import InputError
from docs_assistant.notices import notice
from docs_assistant.records import names
from docs_assistant.records.answer import Answer
from docs_assistant.team import answers
from docs_assistant.team.answers import Verified
from docs_assistant.text.strings import counted, day, listed, stamp


async def add(options: Namespace, resources: Resources) -> None:
    user, question, last = resources.settings.user, options.question, None
    if question is None or keeping.needs_last_answer(options.source):
        asked = await last_asked(resources.memory, user, getattr(options, "session", None))
        last = next((each for each in reversed(asked.answers) if each.sources), asked.answers[-1])
        question = _standing_alone(asked.answers[0]) if question is None else question
    docs = showing.docs_of(last, resources) if last else resources.docs
    draft = keeping.Draft(question, options.text, options.source, options.docs_version, last, options.question is None)
    standing, replaced = await keeping.add(draft, docs, await resources.asker(user), resources.memory, user)
    lines = [f"Verified, for everyone on this database.\n\n{_entry(standing.verified, standing)}"]
    lines += [f"It replaces {each.id}, verified{names.signed(each.author)}{day(each.at)}." for each in replaced]
    console.result(options.json, _record(standing.verified, standing), "\n".join(lines))


async def list_answers(options: Namespace, resources: Resources) -> None:
    every, standings = await _checked(options, resources)
    stale = [each for each in every if each.id in standings and standings[each.id].stale]
    for at, each in enumerate([*stale, *(each for each in every if each not in stale)]):
        entry = _entry(each, standings.get(each.id))
        console.result(options.json, _record(each, standings.get(each.id)), f"\n{entry}" if at else entry)
    if not every:
        console.remark("There are no verified answers here yet. `answers add` makes one.")
    elif stale and not options.json:
        console.remark(
            "\n`answers confirm ID` keeps a stale one for the docs as they are now. `answers remove ID` drops it."
        )


async def confirm(options: Namespace, resources: Resources) -> None:
    user, memory = resources.settings.user, resources.memory
    verified = answers.with_id(await memory.read(answers.every), options.id)
    if not (standing := await _standing(verified, resources)):
        raise InputError(f"{verified.id} is for the {verified.product} docs. Name them with --pages or --docs.")
    confirmed = await keeping.confirm(standing, memory, user)
    standing = await _standing(confirmed, resources)
    console.result(options.json, _record(confirmed, standing), f"Confirmed.\n\n{_entry(confirmed, standing)}")


async def remove(options: Namespace, resources: Resources) -> None:
    verified = answers.with_id(await resources.memory.read(answers.every), options.id)
    await resources.memory.destroy(resources.settings.user, answers.remove, verified)
    record = {"id": verified.id, "question": verified.question}
    console.result(options.json, record, f"Removed {verified.id}, for everyone: {verified.question}")


async def export(options: Namespace, resources: Resources) -> None:
    every, standings = await _checked(options, resources)
    if stale := [name for name, each in standings.items() if each.stale]:
        notice(f"Left out {counted(len(stale), 'stale answer')}: {listed(stale)}. `answers list` says why.")
    fresh = [standings[each.id].up_to_date if each.id in standings else each for each in every if each.id not in stale]
    if not fresh:
        raise InputError("There is no verified answer to export. `answers add` makes one.")
    if options.format == "markdown":
        console.say(exporting.as_markdown(fresh))
        return
    page = options.page or exporting.PAGE
    libraries = {each.verified.product: each.library for each in standings.values()}
    having = [product for product, library in libraries.items() if page in library.files()]
    if any(not each.sources and each.product not in having for each in fresh):
        notice(f"Answers with no source are expected in {page}. Commit the Markdown export there, or give --page.")
    console.say(exporting.as_questions(fresh, page))


def _standing_alone(first: Answer) -> str:
    if first.verified:
        return first.verified.question
    if first.subject == "" and not first.version:
        raise InputError(f"“{first.query}” leaned on what came before it. Give the whole QUESTION.")
    return first.query


async def _standing(verified: Verified, resources: Resources) -> Standing | None:
    asker = await resources.asker(resources.settings.user)
    return (await asyncio.to_thread(keeping.checked, [verified], resources.docs, asker)).get(verified.id)


async def _checked(options: Namespace, resources: Resources) -> tuple[list[Verified], dict[str, Standing]]:
    """With --pages or --docs, only those products' answers."""
    every = await resources.memory.read(answers.every)
    docs = resources.docs
    standings = await asyncio.to_thread(keeping.checked, every, docs, await resources.asker(resources.settings.user))
    if options.pages or options.docs:
        if every and not standings:
            notice(f"None is for these docs, but some are for {listed(sorted({each.product for each in every}))}.")
        return [each for each in every if each.id in standings], standings
    if absent := sorted({each.product for each in every if each.sources and each.id not in standings}):
        notice(
            f"Not checked against the docs of {listed(absent)}, which are not in use. Name them with --pages or --docs."
        )
    return every, standings


def _record(verified: Verified, standing: Standing | None) -> dict[str, Any]:
    citations = [each.citation for each in (standing.excerpts if standing else verified.sources)]
    return {
        "id": verified.id,
        "question": verified.question,
        "stale": bool(standing and standing.stale),
        "docs": verified.product,
        "version": verified.version or None,
        "text": verified.text,
        "sources": [each.as_source() for each in citations],
        "verified_by": verified.author or None,
        "verified_at": stamp(verified.at),
    }


def _entry(verified: Verified, standing: Standing | None) -> str:
    scope = f"{verified.product} {verified.version}" if verified.version else verified.product
    scope += ", all versions" if not verified.version and standing and standing.library.versions else ""
    lines = [f"For {scope}. Verified{names.signed(verified.author)}{day(verified.at)}.", verified.text]
    for at, source in enumerate(verified.sources):
        citation, now = (standing.excerpts[at].citation, standing.passages[at]) if standing else (source.citation, None)
        lines += [f"{wording.SENTENCES['source']} {wording.place(citation)}", textwrap.indent(source.quote, "  ")]
        if now and now.fingerprint != citation.fingerprint:
            lines += [wording.SENTENCES["docs_now"], textwrap.indent(now.text, "  ")]
    stale = f"STALE: {wording.why_stale(standing.stale)}." if standing and standing.stale else ""
    return f"{verified.id}  {verified.question}\n" + textwrap.indent("\n".join(filter(None, [stale, *lines])), "  ")
