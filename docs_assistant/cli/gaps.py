"""`gaps`."""

import asyncio
from argparse import Namespace
from dataclasses import asdict

from docs_assistant import wording
from docs_assistant.agents.corrections import keeping
from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console
from docs_assistant.library.collection import Asker
from docs_assistant.notices import notice
from docs_assistant.team import answers
from docs_assistant.team.gaps import GapGroup, most_asked
from docs_assistant.text.strings import counted


async def gaps(options: Namespace, resources: Resources) -> None:
    verified = await resources.memory.read(answers.every)
    groups = await most_asked(resources.memory, verified, resources.docs.get if options.pages or options.docs else None)
    if options.json:
        for group in groups:
            console.emit(asdict(group) | {"given": [each.as_source() for each in group.given]})
    elif groups:
        _show(groups)
    else:
        console.remark("No gaps: so far, the docs seem to cover what was asked.")
    standings = await asyncio.to_thread(keeping.checked, verified, resources.docs, Asker()) if verified else {}
    if stale := sum(bool(each.stale) for each in standings.values()):
        notice(f"The docs have changed under {counted(stale, 'verified answer')}. See `answers list`.")


def _show(groups: list[GapGroup]) -> None:
    reported, others = [each for each in groups if each.reported], [each for each in groups if not each.reported]
    for each in reported:
        console.say(f"Reported as wrong, {counted(each.reported, 'time')} ({each.product}): {each.question}")
        for citation in each.given:
            console.say(f"  Given: {wording.place(citation)}  {citation.heading}")
        if each.was_verified:
            console.say("  Given: a verified answer")
        for comment in each.comments:
            console.say(f"  Comment: {comment}")
        console.say()
    if others:
        cells = [(str(each.count), each.product, each.closest_page or "-", each.question) for each in others]
        console.table(cells, ("ASKED", "DOCS", "CLOSEST PAGE", "QUESTION"))
    console.remark("`answers add QUESTION` closes one.")
