"""The persistence lab: ask one question, and print the session id, transcript and state as a JSON line.

Sessions and state are in a database, and so outlive the process. Memory, by default, does not.
Imports stand inside the functions, since a command that the warm server runs needs none of them here.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser
    from typing import Any

    from google.adk.agents.base_agent import BaseAgent


def build_parser() -> ArgumentParser:
    from docs_assistant.cli.flags import Parser, add_flags

    parser = Parser(
        prog="session_client.py",
        description="Ask the docs assistant a question, and print the turn as a JSON line.",
        example='python session_client.py "How do I list releases?" --user dana',
    )
    parser.add_argument("question", metavar="QUESTION")
    add_flags(parser, "user", "pages", "model", "agent")
    parser.add_argument("--db", help="a SQLite file or a postgresql:// URL (default: learner-sessions.db)")
    parser.add_argument("--session", metavar="ID", help="resume this session of this user")
    parser.add_argument("--remember", action="store_true", help="add the question's session to memory afterwards")
    parser.add_argument("--followup", metavar="TEXT", help="a second question, in a new session of the same process")
    parser.add_argument("--memory", default="process", help="process (default: lost at exit), database, or an ADK URI")
    return parser


async def run_questions(options: Any, agent: BaseAgent | None = None) -> list[dict[str, Any]]:
    """Print a line for the question, and one for the follow-up, and return them.

    `options` needs `question`, `user`, `db`, `session`, `remember` and `followup`.
    """
    from docs_assistant import settings
    from docs_assistant.agents.resources import Resources
    from docs_assistant.cli.console import emit, show_progress
    from docs_assistant.text.strings import checked_message

    checked_message(options.question)
    if options.followup is not None:
        checked_message(options.followup, "follow-up")
    async with Resources(settings.load(options, lab=True), show_progress) as resources:
        await resources.identify()  # in a team's database, the user is the role that connects
        from google.adk.memory import InMemoryMemoryService
        from google.adk.runners import Runner

        from docs_assistant.agents import apps
        from docs_assistant.agents.running import run_turn
        from docs_assistant.agents.sessions import SessionStore

        user = resources.settings.user
        app = apps.make_app(agent or apps.make_agent(getattr(options, "agent", None) or "docs", resources), resources)
        session_service = SessionStore(resources.memory)  # ADK's DatabaseSessionService, made safe to share
        memory = getattr(options, "memory", None) or "process"
        memory_service = (
            InMemoryMemoryService() if memory == "process" else apps.lasting_memory_service(memory, resources)
        )
        runner = Runner(app=app, session_service=session_service, memory_service=memory_service)

        turns = [await run_turn(runner, user, options.session, options.question)]
        if options.remember:
            session = await session_service.get_session(app_name=app.name, user_id=user, session_id=turns[0].session.id)
            await memory_service.add_session_to_memory(session or turns[0].session)
        emit(turns[0].as_dict())
        if options.followup is not None:
            turns.append(await run_turn(runner, user, None, options.followup))
            emit(turns[1].as_dict())
        return [turn.as_dict() for turn in turns]


def main(argv: list[str]) -> int:
    options = build_parser().parse_args(argv)
    from docs_assistant.cli.running import guarded, run_async

    return guarded(lambda: run_async(run_questions(options)))


if __name__ == "__main__":
    from docs_assistant.cli.launch import launch

    launch("session_client")
