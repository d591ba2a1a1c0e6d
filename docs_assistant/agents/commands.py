"""Runs a `/tool --argument value` message through the Runner without asking a model."""

from collections.abc import Callable

from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse

from docs_assistant.agents import builtin
from docs_assistant.agents.builtin import Call, Reply, Situation
from docs_assistant.agents.events import typed_text
from docs_assistant.agents.toolbox import Toolbox
from docs_assistant.errors import InputError
from docs_assistant.records import names

REFUSED = "refused"
"""In the metadata of the reply to a command whose arguments were wrong."""


def callback(toolbox: Toolbox) -> Callable[..., LlmResponse | None]:
    def run_command(callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse | None:
        message = typed_text(callback_context.user_content)  # the request holds only part of a long one
        if not message.startswith("/"):
            return None
        try:
            tool, arguments = toolbox.parse(message)
        except InputError as error:
            return builtin.response(_refusal(str(error)))
        return builtin.response(step(toolbox, builtin.situation(llm_request), Call(tool.__name__, arguments)))

    return run_command


def step(toolbox: Toolbox, situation: Situation, call: Call) -> Call | Reply:
    """Make the call, then present its result."""
    if call.name not in situation.results:
        return call
    result, tool = situation.results[call.name], toolbox.find(call.name)
    if "error" in result or tool is None:
        return _refusal(result["error"])
    return Reply(
        toolbox.presenters[tool](result), {names.KIND: "recall" if call.name in toolbox.reading_only else "command"}
    )


def named_call(toolbox: Toolbox, message: str) -> Call | None:
    """Free text that is just a tool's name, like "list notes"."""
    try:
        tool, arguments = toolbox.parse("_".join(message.lower().strip(".!? ").split()))
    except InputError:
        return None
    return Call(tool.__name__, arguments)


def abilities(toolbox: Toolbox, opening: str = "") -> Reply:
    text = f"{opening}With the built-in model, I act on these commands:\n\n{toolbox.listing()}"
    return Reply(text, {names.KIND: "noted"})


def _refusal(message: str) -> Reply:
    return Reply(message, {names.KIND: "recall", REFUSED: True})
