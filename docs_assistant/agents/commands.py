"""Scripts that run a tool as a command, such as `/save_note --title T --content C`. No model is asked."""

from docs_assistant.agents.builtin import Call, Script
from docs_assistant.agents.toolbox import Toolbox
from docs_assistant.errors import InputError
from docs_assistant.records.answer import Answer
from docs_assistant.records.reasons import Reason


def run_command(toolbox: Toolbox, message: str) -> Script:
    try:
        tool, arguments = toolbox.parse(message)
    except InputError as error:
        return Answer(reason=Reason.COMMAND_REFUSED, text=str(error))
    return (yield from present(toolbox, Call(tool.__name__, arguments)))


def present(toolbox: Toolbox, call: Call) -> Script:
    """Make the call, then show its result."""
    result = yield call
    if result.refusal:
        return Answer(reason=Reason.COMMAND_REFUSED, text=result.refusal)
    reason = Reason.COMMAND_SHOWN if call.tool in toolbox.reading_only else Reason.COMMAND_DONE
    return Answer(reason=reason, text=toolbox.presenters[toolbox.tool(call.tool)](result.data))


def named_call(toolbox: Toolbox, message: str) -> Call | None:
    """Free text that is just a tool's name, like "list notes"."""
    try:
        tool, arguments = toolbox.parse("_".join(message.lower().strip(".!? ").split()))
    except InputError:
        return None
    return Call(tool.__name__, arguments)


def abilities(toolbox: Toolbox, opening: str = "") -> Answer:
    text = f"{opening}With the built-in model, I act on these commands:\n\n{toolbox.listing()}"
    return Answer(reason=Reason.COMMANDS_LISTED, text=text)
