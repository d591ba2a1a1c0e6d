"""The docs agent's way with a chat model, which gets a briefing. What the model cannot or does not do with the tools,
our own reading of the message does."""

import asyncio
from collections.abc import Iterator

from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from docs_assistant import wording
from docs_assistant.agents import builtin, concluding, memory_tools
from docs_assistant.agents.builtin import Call
from docs_assistant.agents.chat.asking import Asking
from docs_assistant.agents.corrections import serving
from docs_assistant.agents.docs import briefing, judging, labels, memory_results, prompt, tools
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
    await memory_results.has_shared_note(turn)
    if (turn.held_reply or not asking.traits.calls_tools) and (call := _next_own_call(turn, asking)):
        return _making(turn, call)
    if reply := turn.held_reply:
        await _conclude(context, reply)
        return reply
    if turn.library.versions:
        request.append_instructions([prompt.VERSION_RULES])
    if (await serving.look_up(turn)).standing:
        request.append_instructions([prompt.VERIFIED_RULES])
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
        is_held = owed or turn.verified.standing  # it is shown later, and once
        labels.put_text(content, "" if is_held else turn.stream.visible(text))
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
    turn = DocsTurn.of(context)
    answer = await asyncio.to_thread(judging.judge, turn, label, reply)
    answer = await asyncio.to_thread(serving.put_first, await serving.look_up(turn), answer)
    labels.put_text(response.content, answer.text)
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
    meant, upgrade = turn.interpretation, turn.upgrade
    if upgrade and not turn.held_reply and "list_changes" in asking.tools - turn.own_calls:
        return Call("list_changes", upgrade.as_arguments())
    looks_back = meant.confidence(Intent.ABOUT_PAST, Intent.DIGEST, Intent.ABOUT_SELF) >= LIKELY or turn.has_shared_note
    is_due = not turn.held_reply and turn.recalled_exchanges is None and "load_memory" not in turn.own_calls
    is_offered = "load_memory" in asking.tools
    return (
        Call("load_memory", {"query": meant.question or turn.message}) if looks_back and is_due and is_offered else None
    )


def _unsaved(turn: DocsTurn) -> Iterator[Call]:
    """What the message plainly wants kept, and no tool has kept yet. Facts said in passing need no tool."""
    meant, offered = turn.interpretation, turn.asking.tools - turn.own_calls if turn.asking else set()
    version = meant.text(Intent.VERSION_CLAIM, SURE)
    for library, typed in {turn.library: version, **turn.further_versions}.items():
        tool, claimed = tools.version_tool_name(library), library.versions.resolve(typed or "")
        if tool in offered and claimed not in (None, library.saved_version(turn.state)):
            yield Call(tool, {"version": claimed})
    if "remember" in offered and not turn.has_remembered and (fact := meant.text(Intent.REMEMBER, SURE)):
        yield memory_tools.remembering(fact)


def _label_history(turn: DocsTurn, request: LlmRequest) -> None:
    labelled = {
        each.reply: f"[{labels.of(each.answer.reason)}] {each.unsigned_reply}" for each in turn.history if each.answer
    }
    contents = list(request.contents)
    for at, content in enumerate(contents[: question_position(contents)]):
        if content.role == "model" and (text := labelled.get(typed_text(content))):
            contents[at] = types.Content(role="model", parts=[types.Part(text=text)])
    request.contents = contents
