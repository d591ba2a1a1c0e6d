"""The last step before a chat model is asked: the request gets its reference data, and is cut to the context."""

import json
from collections.abc import Callable

from google.adk.models.llm_request import LlmRequest
from google.genai import types

from docs_assistant.agents.chat import reference_data, results
from docs_assistant.agents.chat.reference_data import Reference
from docs_assistant.agents.events import plain, question_position, visible_texts
from docs_assistant.notices import notice_once
from docs_assistant.providers.traits import REPLY_TOKENS, Traits
from docs_assistant.text.tokens import tokens, within

FIRST_REQUEST_TOKENS = 3950
"""For the instruction, the tools and the reference data. The conversation and what is piped in come on top."""
_LEAST_REFERENCE_TOKENS = 1500
_TEMPLATE_TOKENS = 8  # around each message
_TRUSTED = 0.9  # of the context, since our count is only an estimate


def shape(request: LlmRequest, reference: Reference, traits: Traits) -> None:
    """The message, the reference data and each result get an equal share, if they need it. History gets the rest."""
    config, start = request.config, question_position(request.contents)
    history, (message, *steps) = request.contents[:start], request.contents[start:] or [types.Content(role="user")]
    if config.max_output_tokens == REPLY_TOKENS:  # a program may have set its own
        config.max_output_tokens = traits.output_tokens
    if not traits.calls_tools:
        config.tools = None
    fixed = tokens(f"{config.system_instruction or ''}{_json(config.tools or [])}")
    room = int(_TRUSTED * traits.context) - (config.max_output_tokens or 0) - fixed
    room -= _TEMPLATE_TOKENS * (len(steps) + 2) + sum(_size(each) for each in steps if each.role == "model")

    found = [part.function_response for step in steps for part in step.parts or () if part.function_response]
    given = [results.compact(each.name or "", plain(each.response or {})) for each in found]
    usual = max(FIRST_REQUEST_TOKENS - fixed, _LEAST_REFERENCE_TOKENS)
    share = _fair_share([usual, *map(tokens, visible_texts(message)), *(tokens(_json(each)) for each in given)], room)
    given = [each if tokens(_json(each)) <= share else {"shortened": within(_json(each), share)} for each in given]
    parts = [_shortened(part, share, request.model or "") for part in message.parts or ()]

    if traits.calls_tools:
        told, steps = [], _with_results(steps, iter(given).__next__)
    else:  # some providers refuse calls of tools that are not on offer
        pairs = zip(found, given, strict=True)
        told, steps = [reference_data.element("result", _json(data), of=each.name or "") for each, data in pairs], []
    data = types.Part(text=reference.text(min(usual, share), told))
    turn = [types.Content(role="user", parts=[data, *parts]), *steps]
    room -= sum(_size(each) for each in turn if each.role != "model")
    while history and sum(_size(each) + _TEMPLATE_TOKENS for each in history) > room:
        history = history[2:]
    request.contents = [*history, *turn]


def _fair_share(wants: list[int], room: int) -> int:
    """The most that any one may take, so that all fit."""
    for at, want in enumerate(sorted(wants)):
        if want > (even := room // (len(wants) - at)):
            return max(even, 1)
        room -= want
    return max(wants)


def _shortened(part: types.Part, most: int, model: str) -> types.Part:
    if not part.text or tokens(part.text) <= most:
        return part
    notice_once(f"The input is too long for the context of {model}, which gets only its start and end.")
    return types.Part(text=within(part.text, most))


def _with_results(steps: list[types.Content], next_result: Callable[[], results.Json]) -> list[types.Content]:
    def replaced(part: types.Part) -> types.Part:
        if not (result := part.function_response):
            return part
        return part.model_copy(update={"function_response": result.model_copy(update={"response": next_result()})})

    return [types.Content(role=step.role, parts=list(map(replaced, step.parts or ()))) for step in steps]


def _size(content: types.Content) -> int:
    calls = [
        part.function_call.args if part.function_call else part.function_response and part.function_response.response
        for part in content.parts or ()
    ]
    return tokens("".join([*visible_texts(content), *map(_json, filter(None, calls))]))


def _json(value: object) -> str:
    return json.dumps(plain(value), ensure_ascii=False)
