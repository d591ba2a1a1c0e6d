"""The docs agent's way with a chat model, which gets a briefing. What the model cannot or does not do with the tools,
our own reading of the message does."""

import asyncio
from collections.abc import Iterator

from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from docs_assistant import wording
from docs_assistant.agents import builtin, concluding
from docs_assistant.agents.builtin import Call
from docs_assistant.agents.chat.asking import Asking
from docs_assistant.agents.docs import briefing, judging, labels, prompt
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.agents.events import is_reply, question_position, typed_text
from docs_assistant.notices import notice
from docs_assistant.records.statement import LIKELY, SURE
from docs_assistant.text.strings import listed
from docs_assistant.understanding.interpretation import Intent


async def prepare(context: CallbackContext, request: LlmRequest) -> LlmResponse | None:
    """Before each request."""
    turn, asking = DocsTurn.of(context), await Asking.of(context, request, prepare)
    turn.stream = labels.Stream()
    if (turn.held_reply or not asking.traits.calls_tools) and (call := _next_own_call(turn, asking)):
        return _making(turn, call)
    if reply := turn.held_reply:
        await _conclude(context, reply)
        return reply
    if turn.library.versions:
        request.append_instructions([prompt.VERSION_RULES])
    _label_history(turn, request)
    asking.send(request, await briefing.reference(turn, asking.traits))
    return None


async def receive(callback_context: CallbackContext, llm_response: LlmResponse) -> LlmResponse | None:
    """The agent's `after_model_callback`."""
    turn, content = DocsTurn.find(callback_context), llm_response.content
    if not turn or not content or not (text := typed_text(content)):
        return None
    owed = next(_unsaved(turn), None) if turn.asking else None
    if llm_response.partial:
        labels.put_text(content, "" if owed else turn.stream.visible(text))  # a held reply is shown later, and once
    elif not is_reply(llm_response):
        labels.put_text(content, labels.split(text)[1])
    elif owed:
        turn.held_reply = llm_response
        return _making(turn, owed)
    else:
        await _conclude(callback_context, llm_response)
    return None


async def _conclude(context: CallbackContext, response: LlmResponse) -> None:
    assert response.content is not None
    label, reply = labels.split(typed_text(response.content))
    labels.put_text(response.content, reply)
    answer = await asyncio.to_thread(judging.judge, DocsTurn.of(context), label, reply)
    answer = concluding.record(context, response, answer)
    if asides := wording.asides(answer):
        response.content.parts = [*(response.content.parts or ()), types.Part(text=f"\n\n{asides}")]
    if answer.unverified:
        notice(f"Not in the docs, so check before use: {listed([f'`{each}`' for each in answer.unverified])}.")


def _making(turn: DocsTurn, call: Call) -> LlmResponse:
    turn.own_calls.add(call.tool)
    return builtin.calling(call)


def _next_own_call(turn: DocsTurn, asking: Asking) -> Call | None:
    if call := next(_unsaved(turn), None):
        return call
    meant = turn.interpretation
    looks_back = meant.confidence(Intent.ABOUT_PAST, Intent.DIGEST, Intent.ABOUT_SELF) >= LIKELY
    is_due = not turn.held_reply and turn.recalled_exchanges is None and "load_memory" not in turn.own_calls
    is_offered = "load_memory" in asking.tools
    return (
        Call("load_memory", {"query": meant.question or turn.message}) if looks_back and is_due and is_offered else None
    )


def _unsaved(turn: DocsTurn) -> Iterator[Call]:
    """What the message plainly wants kept, and no tool has kept yet. Facts said in passing need no tool."""
    meant, offered = turn.interpretation, turn.asking.tools - turn.own_calls if turn.asking else set()
    version = turn.library.versions.resolve(meant.text(Intent.VERSION_CLAIM, SURE) or "")
    tool = next((name for name in offered if name.startswith("set_") and name.endswith("_version")), None)
    if tool and version and version != turn.version:
        yield Call(tool, {"version": version})
    if "remember" in offered and not turn.has_remembered and (fact := meant.text(Intent.REMEMBER, SURE)):
        yield Call("remember", {"fact": fact[0].upper() + fact[1:]})


def _label_history(turn: DocsTurn, request: LlmRequest) -> None:
    reasons = {each.reply: each.answer.reason for each in turn.history if each.answer}
    contents = list(request.contents)
    for at, content in enumerate(contents[: question_position(contents)]):
        if content.role == "model" and (reason := reasons.get(text := typed_text(content))):
            contents[at] = types.Content(role="model", parts=[types.Part(text=f"[{labels.of(reason)}] {text}")])
    request.contents = contents
