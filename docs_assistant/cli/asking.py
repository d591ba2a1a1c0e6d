"""`ask`, `feedback`, and the journal's and tutor's tools as commands."""

import os
import select
import stat
import sys
from argparse import Namespace
from dataclasses import replace

from docs_assistant.agents import toolbox
from docs_assistant.agents.continuing import choose_session
from docs_assistant.agents.resources import Resources
from docs_assistant.cli import running, views
from docs_assistant.errors import InputError
from docs_assistant.notices import notice
from docs_assistant.records import names
from docs_assistant.settings import BUILTIN
from docs_assistant.text.strings import MAX_MESSAGE_BYTES, checked_message, decode, repair

_IDLE_PIPE_SECONDS = 1.0


def ask(options: Namespace, resources: Resources) -> None:
    """Not async, so that Ctrl-C is heard while standard input is being read."""
    piped = ""
    if options.question == "-":
        question = checked_message(_standard_input("Waiting for the question on standard input; Ctrl-D ends it."))
    else:
        question = checked_message(options.question)
        if not options.no_stdin and _is_piped():
            piped = _standard_input("Waiting for piped input. Use --no-stdin if there is none.")
    running.run_async(_say(options, resources, question, piped if repair(piped).strip() else ""))


def call_tool(options: Namespace, resources: Resources) -> None:
    if options.tool is None:
        shown = views.surface()
        shown.write(toolbox.of_agent(options.agent).listing(prefix=""))
        shown.close()
        return
    message = toolbox.command(options.tool, toolbox.arguments_of(options))
    modelless = Resources(replace(resources.settings, model=BUILTIN), resources.progress)
    running.run_async(_say(options, modelless, message, ""))


async def feedback(options: Namespace, resources: Resources) -> None:
    """A turn in the session of the last answer, with the docs that gave it. It needs no chat model."""
    from docs_assistant.agents.corrections.asking import last_asked
    from docs_assistant.cli import showing

    if not resources.has_database:
        raise InputError(f"There is no database at {resources.settings.db}. Ask a question first, or check --db.")
    asked = await last_asked(resources.memory, resources.settings.user, options.session)
    settings = replace(showing.settings_for(asked.answers[0], resources), model=BUILTIN)
    async with Resources(settings, resources.progress) as modelless:
        if not modelless.docs.get(product := asked.answers[-1].product):
            raise InputError(f"The last answer is from the {product} docs. Name them with --pages or --docs.")
        from docs_assistant.cli.conversation import Conversation  # loads ADK

        conversation = Conversation(modelless, "docs", asked.session_id, options.json)
        await conversation.say(f"/{options.verdict} {options.comment}")


async def _say(options: Namespace, resources: Resources, text: str, piped: str) -> None:
    agent = options.agent or "docs"
    async with resources:
        session_id = await choose_session(
            resources, names.APPS[agent], named=options.session, resume=options.resume, message=text
        )
        from docs_assistant.cli.conversation import Conversation  # loads ADK

        conversation = Conversation(resources, agent, session_id, options.json)
        await conversation.say(text, piped=piped, off_the_record=getattr(options, "no_remember", False))


def _is_piped() -> bool:
    mode = os.fstat(sys.stdin.fileno()).st_mode if sys.stdin else 0
    return stat.S_ISFIFO(mode) or stat.S_ISREG(mode) or stat.S_ISSOCK(mode)


def _standard_input(if_idle: str) -> str:
    data, has_said = bytearray(), False
    while sys.stdin and len(data) <= MAX_MESSAGE_BYTES:
        if not has_said and not select.select([sys.stdin], [], [], _IDLE_PIPE_SECONDS)[0]:
            notice(if_idle)
            has_said = True
        if not (chunk := os.read(sys.stdin.fileno(), 1 << 16)):
            break
        data += chunk
    if len(data) > MAX_MESSAGE_BYTES:
        raise InputError(
            f"The piped input is over the limit of {MAX_MESSAGE_BYTES >> 20} MiB. Cut it down with `tail`."
        )
    return decode(bytes(data))
