"""The `forget` tool. Whoever calls it, it deletes only what is clearly meant or has been confirmed."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.tools.tool_context import ToolContext

from docs_assistant import wording
from docs_assistant.agents.forgetting.choosing import Choice, Chooser
from docs_assistant.agents.turn import Turn
from docs_assistant.errors import InputError
from docs_assistant.memory import forgetting, state
from docs_assistant.notices import notice
from docs_assistant.records.answer import Answer, Confirmation, Forgettable, Forgotten
from docs_assistant.records.reasons import Reason
from docs_assistant.records.statement import SURE
from docs_assistant.text import words
from docs_assistant.text.shortening import with_only
from docs_assistant.understanding.interpretation import Intent

_LEAST_PHRASE_WORDS = 3


async def forget(text: str, tool_context: ToolContext) -> dict[str, Any]:
    """Delete something that the user said, only when they ask for that. A changed fact needs no forgetting.

    Args:
        text: What to forget, in the user's words.
    """
    turn = Turn.of(tool_context)
    if confirmed := turn.confirmed:
        return await _delete(tool_context, confirmed.items, confirmed.turn)
    if not words.words(text):
        raise InputError("Say what to forget. `docs-assistant memory forget --all` forgets everything.")
    choice = await chosen(tool_context, text)
    is_sure = choice.is_clear and turn.interpretation.has(Intent.FORGET, SURE)
    if not choice.items and not turn.interpretation.has(Intent.FORGET):
        raise InputError("Nothing like that is remembered, and the user did not ask to forget anything.")
    if not choice.items or (is_sure and not await asyncio.to_thread(turn.is_for_the_docs, text)):
        return await _delete(tool_context, choice.items, request_text=text)
    asking = Confirmation(items=choice.items, turn=turn.invocation_id)
    recalled = tuple(each.id for each in choice.items if each.kind == "fact")
    turn.forgetting = Answer(reason=Reason.FORGET_UNSURE, to_forget=asking, recalled=recalled)
    return Forgotten().as_result() | {"to_confirm": len(choice.items)}


async def chosen(context: CallbackContext, text: str) -> Choice:
    turn = Turn.of(context)
    topic = next((each.topic for each in turn.interpretation.every(Intent.FORGET, 0) if each.text == text), "")
    return await Chooser(turn, turn.lasting_memory(), context.session.app_name, context.user_id).choose(text, topic)


async def _delete(
    context: ToolContext, items: Sequence[Forgettable], asked_in: str = "", request_text: str = ""
) -> dict[str, Any]:
    """The request is blanked too, since it may repeat what is to go."""
    turn, app, user = Turn.of(context), context.session.app_name, context.user_id
    memory, kinds = turn.lasting_memory(), {each.kind for each in items}
    messages = [each for each in items if each.kind == "message"]
    request = forgetting.Request(
        ids=[name for each in items if each.kind == "fact" for name in (each.id, *each.history)],
        with_history=False,
        phrases=[each.said for each in messages if len(words.words(each.said)) >= _LEAST_PHRASE_WORDS],
        turns=[turn.invocation_id, asked_in, *(each.id for each in messages)],
        piped=[each.value for each in messages if each.value],
        everything="everything" in kinds,
    )
    removed = await memory.forget(user, [app], request)
    version = turn.version if kinds & {"version", "everything"} else None
    keys = turn.all_version_keys if "everything" in kinds else turn.version_keys if version else []
    # Only a reply that is about nothing else can name other products than the turn's.
    others = turn.other_versions_in(request_text) if "version" in kinds and not turn.besides_forgetting else {}
    for key in filter(context.session.state.get, chain(keys, *others.values())):
        await state.unset(memory, user, [app], context.session.id, key)
        context.session.state.pop(key)

    said = [each for each in items if each.kind in ("fact", "message")]
    for each in said:
        notice(wording.forgotten_in_full(each))  # which, unlike the reply, is not stored
    forgotten = Forgotten(
        facts=removed.facts,
        messages=max(removed.messages, len(messages)),
        other_sessions=max(removed.sessions - 1, 0),
        named=tuple(_harmless(each, turn) for each in said),
        version=bool(version),
    )
    if any(each.id == turn.invocation_id for each in items):  # "I use Drone. No, forget that."
        turn.interpretation = replace(turn.interpretation, statements=())
    turn.drop_history()
    answer = Answer(reason=Reason.FORGOTTEN if items else Reason.NOTHING_TO_FORGET, forgotten=forgotten)
    turn.forgetting = answer.but(text="\n\n".join(wording.asides(answer.but(product=each)) for each in others))
    return forgotten.as_result()


def _harmless(item: Forgettable, turn: Turn) -> str:
    """The item in words that tell nothing: for a fact, the request's everyday ones, but never its value."""
    is_everyday = turn.resources.interpreter.is_everyday
    naming = filter(is_everyday, words.words(turn.message)) if item.kind == "fact" and item.value else ()
    return with_only(item.said, {*words.STOP_WORDS, *naming} - set(words.words(item.value)))
