"""Searching as `search_memory` does, and the table of what was found."""

from statistics import mean
from typing import NamedTuple

from sqlalchemy import Connection

from docs_assistant.inference.weights.recall import RecallFit
from docs_assistant.memory import recall
from docs_assistant.memory.results import MAX_RESULTS
from training.remembering.examples import Example


class Outcome(NamedTuple):
    example: Example
    found: list[str]
    """Event ids, best first."""


def search(connection: Connection, example: Example, fit: RecallFit) -> Outcome:
    found = recall.rank(connection, example.evidence.search, example.evidence.meaning, MAX_RESULTS, fit)
    return Outcome(example, [each.event_id for each in found])


def figures(outcomes: list[Outcome]) -> None:
    long = [each for each in outcomes if each.example.history.is_long]
    groups: dict[str, list[Outcome]] = {}
    for each in long:
        groups.setdefault(each.example.history.user, []).append(each)
    groups["long conversations"] = long
    for each in outcomes:
        if not (history := each.example.history).is_long:
            groups.setdefault("several products" if history.is_joined else "short memories", []).append(each)
    print(f"{'':20}  queries  recall@10  first right  finds nothing  entries  unrelated  finds nothing")
    for name, own in groups.items():
        print(f"{name:20}{_row(own)}")


def _row(outcomes: list[Outcome]) -> str:
    related = [(example.query.evidence, found) for example, found in outcomes if example.query.evidence]
    unrelated = [found for example, found in outcomes if not example.query.evidence]
    return (
        f"{len(related):9}{mean(len(wanted.intersection(found)) / len(wanted) for wanted, found in related):11.1%}"
        f"{mean(not wanted.isdisjoint(found[:1]) for wanted, found in related):13.1%}"
        f"{mean(not found for _, found in related):15.1%}{mean(len(found) for _, found in related):9.1f}"
        f"{len(unrelated):11}{mean(not found for found in unrelated):15.1%}"
    )
