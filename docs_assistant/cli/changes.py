"""`changes`: what differs between two versions' docs."""

import asyncio
from argparse import Namespace

from docs_assistant import wording
from docs_assistant.agents.docs import upgrading
from docs_assistant.agents.docs.offering import described
from docs_assistant.agents.docs.upgrading import Comparison
from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console, views
from docs_assistant.library.splitting.browsing import text_of
from docs_assistant.records.answer import Excerpt
from docs_assistant.text.strings import checked_message, counted
from docs_assistant.wording.changes import entry
from docs_assistant.wording.places import linked

_USUALLY_SHOWN = 40


async def changes(options: Namespace, resources: Resources) -> None:
    topic = checked_message(options.topic, "topic") if options.topic is not None else ""
    user = resources.settings.user
    await asyncio.to_thread(resources.docs.refresh)
    asker = await resources.asker(user, topic)
    library, topic = upgrading.product_for(resources.docs, asker, options.old, options.new)
    versions = await asyncio.to_thread(upgrading.step, library, options.old, options.new, asker.version_of(library))
    await asyncio.to_thread(library.read_whole, versions)
    comparison = await upgrading.compare(library, versions, topic, resources.memory, user)
    if options.json:
        _emit(comparison, options.n)
    else:
        _show(comparison, options.n or _USUALLY_SHOWN)


def _emit(comparison: Comparison, most: int | None) -> None:
    found = comparison.found
    versions = {"from": found.old, "to": found.new}
    for guide in found.guides:
        console.emit(
            {"change": "guide", "kind": "guide", "name": guide.heading}
            | described(guide, comparison.library)
            | versions
        )
    for change in found.items[:most]:
        console.emit(comparison.described(change) | versions)


def _show(comparison: Comparison, most: int) -> None:
    found, library = comparison.found, comparison.library
    step = f"{library.name} {found.old} to {found.new}"
    if not (found.guides or found.items):
        console.remark(f"The docs show no change{f' in {comparison.topic!r}' if comparison.topic else ''} from {step}.")
        return
    parts = [f"# From {step}"]
    for guide in found.guides:
        source = library.cite(guide)
        parts += [f"## {wording.guide_label(guide.heading)}", text_of([guide])]
        parts.append(linked(f"{wording.SENTENCES['source']} {wording.place(source)}", source))
    groups: dict[str, list[str]] = {}
    for change in found.items[:most]:
        label = wording.change_label(change.kind, change.what, change.name)
        excerpt = Excerpt(citation=library.cite(change.passage, change.line), label=label, text=change.detail)
        groups.setdefault("What you have asked about" if change.is_asked_about else "Changes", []).append(
            entry(excerpt)
        )
    parts += [f"## {title}\n\n" + "\n".join(lines) for title, lines in groups.items()]
    if (left_out := len(found.items) - most) > 0:
        parts.append(f"And {counted(left_out, 'more change')}: name a topic, or raise -n.")
    shown = views.surface()
    shown.write("\n\n".join(parts) + "\n")
    shown.close()
