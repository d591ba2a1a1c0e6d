"""`ask`, and the journal's and tutor's tools as commands."""

import os
import re
import select
import stat
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from importlib import import_module

from docs_assistant.agents import toolbox
from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console, flags, running, views
from docs_assistant.errors import InputError
from docs_assistant.notices import notice
from docs_assistant.records import names
from docs_assistant.settings import BUILTIN
from docs_assistant.text.strings import MAX_MESSAGE_BYTES, checked_message, decode, repair

_IDLE_PIPE_SECONDS = 1.0


def ask(options: Namespace, resources: Resources) -> None:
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
        shown.write(toolbox_of(options.agent).listing(prefix=""))
        shown.close()
        return
    message = toolbox.command(options.tool, toolbox.arguments_of(options))
    modelless = Resources(replace(resources.settings, model=BUILTIN), resources.progress)
    running.run_async(_say(options, modelless, message, ""))


def with_tool_arguments(options: Namespace) -> Namespace:
    if options.tool is None:
        return options
    usual = ArgumentParser(add_help=False)
    usual.add_argument("-h", "--help", action="help", help="show this help")
    flags.add_flags(usual, "user", "db", "pages", "model", "json")
    flags.add_continuing(usual)
    parser = toolbox_of(options.agent).parser(options.tool, [usual])
    parser.epilog = f"example: docs-assistant {options.agent} {(parser.usage or '').partition(' [')[0]}"
    return parser.parse_args(options.arguments, options)


def toolbox_of(agent: str) -> toolbox.Toolbox:
    found: toolbox.Toolbox = import_module(f"docs_assistant.agents.{agent}.presenting").TOOLBOX
    return found


async def session_to_use(options: Namespace, resources: Resources, question: str = "") -> str | None:
    from docs_assistant.cli import sessions
    from docs_assistant.memory import transcripts

    app, user = names.APPS[options.agent or "docs"], resources.settings.user
    if options.session is not None:
        return (await sessions.find(resources, options.session, [app], "Leave out --session to start a new one.")).id
    is_bare_version = re.fullmatch(r"(?i)(?:\S+ )?v?\d+(?:\.[\dx]+)*\.?", question)
    if not (options.resume or is_bare_version):
        return None
    latest = await resources.memory.read(transcripts.sessions, user, [app], 1)
    if latest and not options.resume:  # the answer to "which version?" belongs to that session, even without -c
        state = await resources.memory.read(transcripts.state, "sessions", app, user, latest[0].id)
        return latest[0].id if state.get(names.STATUS) == "needs_version" else None
    if not latest and options.resume:
        console.remark("There is no session to continue, so this is a new one.")
    return latest[0].id if latest else None


async def _say(options: Namespace, resources: Resources, text: str, piped: str) -> None:
    async with resources:
        session_id = await session_to_use(options, resources, text)
        from docs_assistant.cli.conversation import Conversation

        conversation = Conversation(resources, options.agent or "docs", session_id, options.json)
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
