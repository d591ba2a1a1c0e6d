"""`chat`: several turns in one process."""

import asyncio
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Coroutine, Iterator
from typing import Any

from docs_assistant import wording
from docs_assistant.agents import toolbox
from docs_assistant.agents.continuing import choose_session
from docs_assistant.agents.resources import Resources
from docs_assistant.cli import answers, console, memory, running, sessions, showing, state
from docs_assistant.cli.conversation import Conversation
from docs_assistant.database import adk
from docs_assistant.errors import AssistantError, InputError
from docs_assistant.memory.sessions import find as find_session
from docs_assistant.memory.sessions import past_messages
from docs_assistant.records import names
from docs_assistant.records.answer import Citation
from docs_assistant.text.strings import decode

_HELP = """\
/new            start a new session (plain `new` too)
/sessions [Q]   list your sessions
/resume ID      go on with one of them
/state          show the state
/memory [Q]     list the facts about you, or search your memory
/forget TEXT    forget a fact by its id, or all that holds this text
/sources        show what the last reply rests on
/show [N]       show the whole section behind one of those
/wrong [WHY]    report the last answer to the team, and get the next best; /right too
/verify ANSWER  give the team the right one: a source's number, PAGE:LINE or your own text
/help           show this
/quit           leave (Ctrl-D too); Ctrl-C only stops a reply"""
_HISTORY_SESSIONS = 30


def chat(options: Namespace, resources: Resources) -> int:
    loop = asyncio.Runner()
    is_typed = bool(sys.stdin and sys.stdin.isatty())
    status = 0
    try:
        app = names.APPS[options.agent or "docs"]
        session_id = loop.run(choose_session(resources, app, named=options.session, resume=options.resume))
        talk = _Chat(options, resources, session_id)
        for line in _typed_lines(talk, loop) if is_typed else map(decode, sys.stdin.buffer if sys.stdin else ()):
            if line.strip() in ("/quit", "/exit", "exit", "quit"):
                break
            try:
                loop.run(talk.handle(line.strip()))
            except AssistantError as error:
                status = running.report(error)
            except KeyboardInterrupt:
                console.remark("\nStopped.")
            sys.stdout.flush()
    finally:
        loop.run(resources.close())
    return 0 if is_typed else status


def _typed_lines(talk: "_Chat", loop: asyncio.Runner) -> Iterator[str]:
    """The history is read from stored sessions, so it is masked, forgotten and erased with them."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import InMemoryHistory

    console.remark("Ask away. /help lists the commands, and Ctrl-D leaves.")
    while True:
        past = loop.run(
            talk.resources.memory.read(past_messages, talk.resources.settings.user, talk.app, _HISTORY_SESSIONS)
        )
        try:
            yield PromptSession[str](history=InMemoryHistory(past)).prompt("\n> ")
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


class _Chat:
    def __init__(self, options: Namespace, resources: Resources, session_id: str | None) -> None:
        self.resources = resources
        self.agent: str = options.agent or "docs"
        self.app = names.APPS[self.agent]
        self._user = resources.settings.user
        self._json: bool = options.json
        self._conversation = Conversation(resources, self.agent, session_id, options.json)
        self._conversation.is_chat = True
        self._toolbox = toolbox.of_agent(self.agent) if self.agent != "docs" else None

    async def handle(self, line: str) -> None:
        name, _, rest = line.partition(" ")
        commands: dict[str, Callable[[str], Coroutine[Any, Any, object]]] = {
            "/new": self._new,
            "/sessions": lambda query: sessions.list_sessions(self._options(query=query, n=None), self.resources),
            "/resume": self._resume,
            "/state": lambda _: state.show(self._options(session=self._conversation.session_id), self.resources),
            "/memory": self._memory,
            "/forget": self._forget,
            "/sources": self._sources,
            "/show": self._show,
            "/help": self._help,
        }
        if self.app == names.DOCS:
            commands |= dict.fromkeys(("/wrong", "/right"), lambda _: self._conversation.say(line))
            commands["/verify"] = self._verify
        if command := commands.get("/new" if line.lower() == "new" else name):
            await command(rest.strip())
        elif self._toolbox and line.startswith("/"):
            tool, arguments = self._toolbox.parse(line)
            await self._conversation.say(toolbox.command(tool.__name__, arguments))
        elif name.startswith("/") and name[1:].replace("_", "").isalpha():  # a path may begin a question
            raise InputError(f"There is no command {name}. /help lists them.")
        elif line:
            await self._conversation.say(line)

    def _options(self, **given: object) -> Namespace:
        return Namespace(agent=self.agent, json=self._json, **given)

    async def _new(self, _: str) -> None:
        self._conversation.session_id = None
        console.remark("This is a new session.")

    async def _resume(self, prefix: str) -> None:
        found = await find_session(self.resources.memory, self._user, [self.app], prefix, "/sessions lists them.")
        self._conversation.session_id = found.id
        console.remark(f"Resumed session {found.id}.")

    async def _memory(self, query: str) -> None:
        await (memory.search if query else memory.list_facts)(self._options(query=query, history=False), self.resources)

    async def _forget(self, text: str) -> None:
        if not text:
            raise InputError("Say what to forget: /forget ID, or /forget TEXT. /memory lists the facts.")
        is_id = len(text) > 4 and await self.resources.memory.ids_starting(self._user, [self.app], text)
        options = self._options(id=text if is_id else None, matching=None if is_id else text, all=False)
        await memory.forget(options, self.resources)

    async def _sources(self, _: str) -> None:
        session_id, stored = self._conversation.session_id, {}
        if session_id:
            stored = await self.resources.memory.read(
                adk.read_state, adk.StateRow.of_session(self.app, self._user, session_id)
            )
        is_of_set = bool(self.resources.docs.every[0].origin.name)
        sources = [Citation(**each, is_of_set=is_of_set and "docs" in each) for each in stored.get(names.SOURCES, [])]
        lines = [f"{wording.place(each)}  {each.heading}  {each.url}".rstrip() for each in sources]
        console.say("\n".join(lines) or "The last reply rests on no passage.")

    async def _show(self, source: str) -> None:
        session = self._conversation.session_id if self.app == names.DOCS else None
        await showing.show(self._options(source=source or "1", session=session), self.resources)

    async def _verify(self, answer: str) -> None:
        if not answer or not (session := self._conversation.session_id):
            raise InputError("After an answer, type /verify N for its Nth source, /verify PAGE:LINE or /verify TEXT.")
        pieces = re.findall(r"(?:\[[^]]+\] )?[^\s,]+", answer)
        are_sources = pieces and all(map(self._is_source, pieces))
        given = {"source": pieces, "text": []} if are_sources else {"source": [], "text": [answer]}
        await answers.add(self._options(question=None, docs_version=None, session=session, **given), self.resources)

    def _is_source(self, piece: str) -> bool:
        """A page without its line is one too, so that it is refused and does not become the answer."""
        if re.fullmatch(r"(?:(?:\[.+\] )?\S+\.\w+:)?[0-9]+", piece) and "://" not in piece:
            return True
        return "." in piece and any(each.has_page(piece) for each in self.resources.docs)

    async def _help(self, _: str) -> None:
        console.say(_HELP + (f"\n\n{self._toolbox.listing().replace('`', '')}" if self._toolbox else ""))
