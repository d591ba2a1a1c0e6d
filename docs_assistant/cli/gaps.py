"""`gaps`: what people asked and the docs did not answer, for whoever owns the docs."""

from argparse import Namespace
from collections import Counter
from typing import Any

import numpy as np

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console
from docs_assistant.inference.encoder import Encoder
from docs_assistant.memory import transcripts
from docs_assistant.memory.tombstones import BLANK
from docs_assistant.records import names
from docs_assistant.text import words

_SAME_WORDS, _SAME_MEANING = 0.6, 0.8


async def gaps(options: Namespace, resources: Resources) -> None:
    product = resources.library.site.product if options.pages else None
    asked = []
    for event in await resources.memory.read(transcripts.events_holding, names.DOCS, names.GAP):
        marks = event.data.get("custom_metadata") or {}
        gap = marks.get(names.GAP)
        if (
            gap
            and not marks.get(names.OFF_THE_RECORD)
            and BLANK not in gap["question"]
            and product in (None, gap["product"])
        ):
            asked.append(gap)
    rows = [
        _summary(group)
        for group in sorted(_grouped(asked, resources.embeddings.encoder() if asked else None), key=len, reverse=True)
    ]
    if options.json:
        for row in rows:
            console.emit(row)
    elif rows:
        cells = [(str(row["count"]), row["product"], row["closest_page"] or "-", row["question"]) for row in rows]
        console.table(cells, ("ASKED", "DOCS", "CLOSEST PAGE", "QUESTION"))
    else:
        console.remark("No gaps: every question so far was answered.")


def _grouped(asked: list[dict[str, Any]], encoder: Encoder | None) -> list[list[dict[str, Any]]]:
    """Each question joins the first group whose first question has much the same words or meaning."""
    texts = list(dict.fromkeys(each["question"] for each in asked))
    vectors = dict(zip(texts, encoder.embed(texts) if encoder else np.zeros((len(texts), 1)), strict=True))
    terms = {text: set(words.terms(text)) or {text} for text in texts}

    def is_alike(one: str, other: str) -> bool:
        overlap = len(terms[one] & terms[other]) / len(terms[one] | terms[other])
        return overlap >= _SAME_WORDS or float(vectors[one] @ vectors[other]) >= _SAME_MEANING

    groups: list[list[dict[str, Any]]] = []
    for gap in asked:
        alike = (
            group
            for group in groups
            if group[0]["product"] == gap["product"] and is_alike(group[0]["question"], gap["question"])
        )
        if group := next(alike, None):
            group.append(gap)
        else:
            groups.append([gap])
    return groups


def _summary(group: list[dict[str, Any]]) -> dict[str, Any]:
    wordings = [question for question, _ in Counter(each["question"] for each in group).most_common()]
    closest = Counter(each["closest_page"] for each in group).most_common(1)[0][0]
    return {
        "question": wordings[0],
        "count": len(group),
        "product": group[0]["product"],
        "closest_page": closest,
        "also_asked_as": wordings[1:6],
    }
