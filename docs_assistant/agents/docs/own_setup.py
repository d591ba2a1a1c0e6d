"""Putting what is remembered into a question: "our CI" is searched for as "our CI (GitLab CI)"."""

import asyncio
from dataclasses import replace

from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.records.statement import LIKELY, POSSIBLE, SURE
from docs_assistant.text import words
from docs_assistant.understanding.interpretation import PERSONAL, Intent


async def fill_in(turn: DocsTurn) -> None:
    """Only with a value that the docs know, since no other could lead to a passage."""
    meant, question = turn.interpretation, await asyncio.to_thread(lambda: turn.question)  # may read earlier messages
    if not (turn.memory and question) or turn.setup or meant.confidence(*PERSONAL) >= LIKELY:
        return
    for part in meant.every(Intent.OWN_SETUP, POSSIBLE):
        matches = await turn.memory.matching_facts(turn.app, turn.user, f"what is {part.text}?")
        least = LIKELY if part.confidence >= LIKELY else SURE
        fitting = [each for each in matches if each.relevance >= least]
        fitting = fitting or [each for each in matches if part.topic and each.fact.kind == part.topic]
        if not fitting or part.text not in question.text:
            continue
        fact = max(fitting, key=lambda each: (round(each.relevance, 1), each.fact.made_at)).fact
        name = fact.value or fact.text
        is_new = not set(words.terms(name)) <= set(words.terms(question.text))
        if is_new and await asyncio.to_thread(turn.library.mentions, name):
            turn.setup = fact
            turn.question = replace(question, text=question.text.replace(part.text, f"{part.text} ({name})", 1))
            return
