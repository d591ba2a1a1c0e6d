"""Running one turn. Every command of ours comes through here."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

from google.adk.agents.run_config import RunConfig, StreamingMode
from google.adk.errors import StaleSessionError
from google.adk.events import Event
from google.adk.runners import Runner
from google.adk.sessions import BaseSessionService, Session
from google.adk.sessions.base_session_service import GetSessionConfig
from google.genai import types

from docs_assistant.agents import authors
from docs_assistant.agents.chat.asking import MAX_REQUESTS
from docs_assistant.agents.events import answer_in, plain, transcript, typed_text
from docs_assistant.agents.plugins import outcome
from docs_assistant.agents.sessions import SessionStore
from docs_assistant.database import adk
from docs_assistant.errors import AssistantError, InputError, ModelError
from docs_assistant.memory import watching
from docs_assistant.notices import notice
from docs_assistant.records import names
from docs_assistant.records.answer import Answer
from docs_assistant.records.reasons import Reason, Status
from docs_assistant.text.masking import mask
from docs_assistant.text.strings import checked_id, checked_message, one_line

RECENT_EVENTS = 48
"""How much of a session is loaded. More could not reach the model anyway."""


@dataclass(frozen=True)
class FinishedTurn:
    session: Session
    """Read back from the database after the turn, without its events."""
    events: list[Event]

    @property
    def answer(self) -> Answer | None:
        """None for an agent that is not ours."""
        return next(filter(None, map(answer_in, reversed(self.events))), None)

    def as_dict(self) -> dict[str, Any]:
        return {
            "session_id": self.session.id,
            "user_id": self.session.user_id,
            "transcript": transcript(self.events),
            "state": plain(self.session.state),
        }


async def run_turn(
    runner: Runner,
    user: str,
    session_id: str | None,
    text: str,
    *,
    piped: str = "",
    off_the_record: bool = False,
    on_event: Callable[[Event], None] | None = None,
    on_session: Callable[[str], None] = lambda _: None,
) -> FinishedTurn:
    """Ask in a session, or in a new one. When this returns, the turn is stored. With `on_event`, replies stream."""
    checked_id(user, "user")
    parts = [checked_message(text), *([names.PIPED + checked_message(piped, "piped input")] if piped.strip() else [])]
    message = types.Content(role="user", parts=[types.Part(text=part) for part in parts])
    config = RunConfig(
        max_llm_calls=MAX_REQUESTS + 2,
        get_session_config=GetSessionConfig(num_recent_events=RECENT_EVENTS),
        streaming_mode=StreamingMode.SSE if on_event else StreamingMode.NONE,
        custom_metadata={names.OFF_THE_RECORD: True} if off_the_record else None,
    )
    is_new = session_id is None
    database = runner.session_service.database if isinstance(runner.session_service, SessionStore) else None
    if isinstance(runner.session_service, SessionStore) and runner.app_name == names.DOCS:
        runner.session_service.memory.embeddings.anticipate(queries=[parts[0].strip()])  # while the session opens
    async with _taking_turn(runner, user, session_id) as session:
        on_session(session.id)
        opening = outcome.opening_state(runner.agent, session.state)
        stream = runner.run_async(
            user_id=user, session_id=session.id, new_message=message, state_delta=opening, run_config=config
        )
        events = []
        try:
            async with aclosing(stream):
                async for as_stored in stream:
                    event = await authors.in_event(database, as_stored) if database else as_stored
                    if not event.partial:
                        events.append(event)
                    if on_event:
                        on_event(event)
        except Exception as error:
            cause = _cause_of(error)
            with suppress(Exception):  # the database may be what failed; the turn then shows as interrupted
                await _record_failure(runner, session, cause)
            raise cause from cause.__cause__
        await _raise_if_unanswered(runner.session_service, session, events, is_new)
        stored = await _state_only(runner, user, session.id)
    if stored is None:
        raise AssistantError("The session was deleted while the turn was running. Ask again.")
    stored.state = await authors.in_state(database, stored.state) if database else stored.state
    if stored.state.get(names.STATUS) == Status.TRUNCATED:
        notice("The model's reply was cut short, blocked or empty, so it is no whole answer. Ask a narrower question.")
    return FinishedTurn(stored, events)


@asynccontextmanager
async def turn_lock(sessions: BaseSessionService, app: str, user: str, session_id: str) -> AsyncIterator[None]:
    """Turns on one session wait for each other. So do a learner's, since scores are collections in `user:` state.

    Within it, nothing is written once the lock is lost, or once something of the user's has been deleted elsewhere.
    """
    async with AsyncExitStack() as held:
        if isinstance(sessions, SessionStore):
            name = ("user", app, user) if app == names.TUTOR else ("session", app, user, session_id)
            await held.enter_async_context(sessions.database.lock(*name, holder=f"another turn of this {name[0]}"))
            await held.enter_async_context(watching.watched(sessions.database, user, app, session_id))
        yield


@asynccontextmanager
async def _taking_turn(runner: Runner, user: str, session_id: str | None) -> AsyncIterator[Session]:
    sessions = runner.session_service
    async with AsyncExitStack() as held:
        if isinstance(sessions, SessionStore):
            held.enter_context(sessions.database.explaining())
            await sessions.prepare_tables()
        if session_id is None:
            created = await sessions.create_session(app_name=runner.app_name, user_id=user)
            await held.enter_async_context(turn_lock(sessions, runner.app_name, user, created.id))
            yield created
            return
        await held.enter_async_context(turn_lock(sessions, runner.app_name, user, checked_id(session_id, "session")))
        if not (session := await _state_only(runner, user, session_id)):
            raise InputError(f"{user} has no session {session_id}. Leave out --session to start a new one.")
        yield session


async def _state_only(runner: Runner, user: str, session_id: str) -> Session | None:
    return await runner.session_service.get_session(
        app_name=runner.app_name, user_id=user, session_id=session_id, config=GetSessionConfig(num_recent_events=0)
    )


async def _raise_if_unanswered(
    sessions: BaseSessionService, before: Session, events: list[Event], is_new: bool
) -> None:
    for event in events:
        if event.error_code == outcome.FAILED:
            raise ModelError(event.error_message)
        if (answer := answer_in(event)) and answer.reason is Reason.COMMAND_REFUSED:
            if isinstance(sessions, SessionStore):
                await _take_back(sessions, before, event.invocation_id, is_new)
            raise InputError(typed_text(event.content))


async def _take_back(sessions: SessionStore, before: Session, invocation: str, is_new: bool) -> None:
    """A refused command changes nothing."""
    where = before.user_id, before.app_name, before.id
    if is_new:
        await sessions.database.write(adk.delete_session, *where)
    else:
        own = {key: value for key, value in before.state.items() if not key.startswith(("user:", "app:"))}
        await sessions.database.write(adk.undo_turn, *where, invocation, own)


def _cause_of(error: Exception) -> Exception:
    if isinstance(error, StaleSessionError):  # by ADK's own commands, which take no lock
        return AssistantError("Another program added to this session during the turn. Let it finish, then ask again.")
    return error.__cause__ if isinstance(error.__cause__, AssistantError) else error  # ADK wraps a plugin's


async def _record_failure(runner: Runner, before: Session, error: BaseException) -> None:
    session = await _state_only(runner, before.user_id, before.id)
    if session and session.state.get(names.STATUS) == Status.INTERRUPTED:
        event = Event(author=runner.agent.name, error_code=outcome.FAILED, error_message=mask(one_line(str(error))))
        outcome.end_with(event, Reason.ERROR)
        await runner.session_service.append_event(session, event)
