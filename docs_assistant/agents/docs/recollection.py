"""How the built-in model picks an earlier exchange out of `load_memory`'s results, and quotes it."""

import re
from dataclasses import dataclass, field
from typing import Any

from docs_assistant.inference.encoder import Encoder
from docs_assistant.library.finding import MAX_WORDS
from docs_assistant.records import names
from docs_assistant.text import words
from docs_assistant.understanding import cues

_QUESTION_WORDS = 24


@dataclass
class Exchange:
    question: str = ""
    reply: str = ""
    when: str = ""
    ids: list[str] = field(default_factory=list)
    metadata: dict[str, Any] = field(default_factory=dict)
    rank: int = 99


def exchanges(result: dict[str, Any]) -> list[Exchange]:
    """Pair each question with its reply: by turn where memory records that, otherwise by time."""
    ranked = list(enumerate(result.get("result", {}).get("memories", [])))
    found: list[Exchange] = []
    for rank, entry in sorted(ranked, key=lambda each: (each[1].get("timestamp", ""), each[1].get("author") != "user")):
        text, metadata = entry["content"]["parts"][0]["text"], entry.get("custom_metadata", {})
        is_users = entry.get("author", "user") == "user"
        same_turn = found and found[-1].metadata.get("invocation_id") == metadata.get("invocation_id")
        if is_users or not same_turn or found[-1].reply:
            found.append(Exchange(when=entry.get("timestamp", "")[:10]))
        latest = found[-1]
        latest.question, latest.reply = (text, "") if is_users else (latest.question, text)
        latest.ids += [entry["id"]] if "id" in entry else []
        latest.metadata, latest.rank = latest.metadata | metadata, min(latest.rank, rank)
    for each in found:  # "1.x" or "and for staging?" says little of what was asked
        query = each.metadata.get(names.BASIS, {}).get("query", "")
        each.question = query if len(words.words(query)) > len(words.words(each.question)) else each.question
    return found


def subject_of(question: str) -> set[str]:
    return set(words.terms(question)) - cues.REFERRING_TERMS


def best(question: str, candidates: list[Exchange], encoder: Encoder | None) -> tuple[Exchange, float] | None:
    """The exchange that matches best, and how well: from 0.3 it is related, and from 0.7 plainly the one.

    `candidates` are in order of time, and of equals the latest wins.
    """
    subject = subject_of(question)
    candidates = [each for each in candidates if not cues.refers_back(each.question) and not _is_secondhand(each.reply)]
    if not candidates or not subject:
        return (candidates[-1], 1.0) if candidates else None
    texts = [f"{each.question} {each.reply}" for each in candidates]
    scores = [0.7 * len(subject & set(words.terms(text))) / len(subject) for text in texts]
    if encoder:
        vectors = encoder.embed([*texts, *(each.question for each in candidates)])
        similarities = (vectors @ encoder.embed_one(question)).reshape(2, -1).max(axis=0)
        scores = [score + max(float(similarity), 0) for score, similarity in zip(scores, similarities, strict=True)]
    else:
        scores = [1.5 * score for score in scores]
    useful = [0.1 * bool(names.BASIS in each.metadata or "Source:" in each.reply) for each in candidates]
    at = max(range(len(scores)), key=lambda at: (round(scores[at] + useful[at], 1), at))
    return candidates[at], scores[at]


def _is_secondhand(reply: str) -> bool:
    return bool(re.match(r"(?:On \S+|Earlier in this session) you (?:asked|said)|My answer of|You told me", reply))


def quoted(exchange: Exchange) -> str:
    when = f"On {exchange.when}" if exchange.when else "Earlier in this session"
    said = _shortened(exchange.question, _QUESTION_WORDS if exchange.reply else MAX_WORDS - 12)
    verb = "asked" if exchange.reply or words.is_question(exchange.question) else "said"
    opening = f"{when} you {verb}: “{said}”" if said else f"{when}"
    if stale := exchange.metadata.get("out_of_date"):
        reason = f"My answer of {exchange.when} is out of date: {stale['because']}. The docs now say:"
        return f"{reason}\n\n{fitted(stale['docs_now'], MAX_WORDS - len(reason.split()))}"
    if not exchange.reply:
        return opening
    opening += " I answered:"
    return f"{opening}\n\n{fitted(exchange.reply, MAX_WORDS - len(opening.split()))}"


def fitted(text: str, budget: int) -> str:
    """Drop whole sentences until the text fits, keeping its source, then its commands, longest."""
    blocks = [block for block in re.split(r"(?s)(```.*?```)|\n\n", text) if block and block.strip()]
    pieces = [
        (at, piece)
        for at, block in enumerate(blocks)
        for piece in ([block] if block.startswith("```") else words.sentences(block))
    ]
    kept = set()
    for number in sorted(
        range(len(pieces)), key=lambda n: (not pieces[n][1].startswith("Source:"), "`" not in pieces[n][1])
    ):
        if (cost := len(pieces[number][1].split())) <= budget:
            kept.add(number)
            budget -= cost
    paragraphs = [
        " ".join(piece for n, (at, piece) in enumerate(pieces) if n in kept and at == block)
        for block in range(len(blocks))
    ]
    return "\n\n".join(filter(None, paragraphs)) or _shortened(text, budget)


def _shortened(text: str, limit: int) -> str:
    parts = text.split()
    return (
        " ".join(parts)
        if len(parts) <= limit
        else " ".join([*parts[: limit // 3], "…", *parts[limit // 3 - limit + 1 :]])
    )
