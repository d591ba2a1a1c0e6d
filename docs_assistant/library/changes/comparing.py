"""From two versions to their `Changes`."""

from collections.abc import Sequence

from docs_assistant.library.changes import changelogs, notes, ordering, pages, relevance, told, values
from docs_assistant.library.changes.differences import differences
from docs_assistant.library.changes.guides import Guides
from docs_assistant.library.changes.inventory import Inventory
from docs_assistant.library.changes.invocations import invocations_in, own_program
from docs_assistant.library.changes.naming import Names
from docs_assistant.library.changes.records import Change, Changes
from docs_assistant.library.changes.relevance import Interests
from docs_assistant.library.changes.step import Step
from docs_assistant.library.changes.version_editions import Edition, Sentence, are_both_there, trail, written_for
from docs_assistant.library.library import Library
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.text.version_numbers import numbers, order

MOST_GUIDES = 4


def between(library: Library, old: str, new: str, *, topic: str = "", asked: Sequence[str] = ()) -> Changes:
    """`old` and `new` are resolved versions, in either order. `topic` keeps only what touches it, and `asked` is the
    user's earlier questions, newest first."""
    known, product = library.versions.known, library.site.product
    old, new = sorted((old, new), key=lambda each: (known.index(each),) if {old, new} <= {*known} else numbers(each))
    if old == new:
        return Changes(old, new, [], [])
    step, passages = Step(product, old, new), library.all_passages()
    if library.versions.are_releases:  # a later release's guide only points back to those of the step
        passages = [each for each in passages if order(each.scope) <= order(new)]
    before, after = (written_for(each, passages, library.versions) for each in (old, new))
    guides = Guides(step)
    for_step = guides.for_step(passages, before, after)
    items = _changes(step, guides.manual(before), guides.manual(after), for_step, after, guides)

    interests = Interests(asked, product)
    items = relevance.on_topic(topic, product, [(each, relevance.description(each)) for each in items])
    for_step = relevance.on_topic(topic, product, [(each, f"{each.heading} {each.text}") for each in for_step])
    return Changes(old, new, _best(guides, for_step, topic, product, interests), ordering.ordered(items, interests))


def _best(guides: Guides, passages: list[Passage], topic: str, product: str, interests: Interests) -> list[Passage]:
    """Those with the topic in their headings lead. What the user has asked about comes right after the first."""
    headed = relevance.on_topic(topic, product, [(each, each.heading) for each in passages])
    first = guides.best_first(passages, set(headed))[:1]
    asked_about = [each for each in headed if interests.in_text(f"{each.heading} {each.text}")]
    rest = guides.best_first(passages, set(asked_about or headed))
    return [*first, *(each for each in rest if each not in first)][:MOST_GUIDES]


def _changes(
    step: Step, old: Edition, new: Edition, for_step: list[Passage], history: list[Passage], guides: Guides
) -> list[Change]:
    """The surest source of each comes first: the two manuals, then the guides, the notes and the changelog."""
    before, after = _inventories(step.product, old, new)
    names = Names(before, after)
    logged = list(changelogs.entries(history, step, names))
    announced = told.told_in(told.with_headings(for_step))
    announced_in_log = told.told_in(Sentence(each.detail, each.line, each.passage) for each in logged)
    found: list[Change] = []
    if before is not after and are_both_there(old.passages, new.passages):
        found += [*differences(before, after), *values.restated(old, new, names)]
        found += [*pages.only_in(before, new, "removed"), *pages.only_in(after, old, "added")]
    in_passing = told.told_in(each for each in new.sentences if each.text not in old.wordings)
    found = told.with_successors(found, announced + announced_in_log + in_passing, after)
    found = told.with_deprecations(found, [each for each in announced if guides.ends_at_new(each.said.passage)])
    found += [*told.as_changes(announced, names), *notes.dated(new, step, names)]
    found += [each for each in told.as_changes(announced_in_log, names) if each.what != "note"]
    return ordering.distinct(found + logged)


def _inventories(product: str, old: Edition, new: Edition) -> tuple[Inventory, Inventory]:
    """One and the same, where the docs have a single text for all versions."""
    run_now = invocations_in(new)
    run_then = run_now if old.passages == new.passages else invocations_in(old)
    headings = {heading for each in old.passages + new.passages for heading in trail(each)}
    program = own_program(product, run_then + run_now, headings)
    after = Inventory(product, program, new, run_now)
    return after if run_then is run_now else Inventory(product, program, old, run_then), after
