"""What has been said so far, from a session's events and the answers that are stored with them."""

from collections.abc import Collection
from dataclasses import dataclass, field

from google.adk.agents.callback_context import CallbackContext
from google.adk.events import Event, get_active_events
from google.adk.sessions.base_session_service import GetSessionConfig

from docs_assistant.agents.events import answer_in, is_reply, piped_text, typed_text
from docs_assistant.records import names
from docs_assistant.records.answer import Answer

_EXCHANGES = 10
_SESSIONS_SEARCHED = 10
_EVENTS_SEARCHED = 200


@dataclass
class Exchange:
    message: str
    piped: str
    message_id: str
    invocation_id: str
    reply: str = ""
    """Only ever quoted. What it meant is in `answer`."""
    answer: Answer | None = None
    """None if the turn never ended, or another program held it."""
    changed_state: set[str] = field(default_factory=set)
    is_off_the_record: bool = False

    @property
    def unsigned_reply(self) -> str:
        """For passing on. A copy of a verified answer's signature would be out of the reach of `erase`."""
        verified = self.answer and self.answer.verified
        return self.reply.replace(names.signed(verified.added_by), names.signed("")) if verified else self.reply


def latest_exchanges(events: list[Event]) -> list[Exchange]:
    """Oldest first."""
    active = get_active_events(events)
    starts = [at for at, event in enumerate(active) if _is_message(event)][-_EXCHANGES:]
    exchanges: list[Exchange] = []
    for event in active[starts[0] :] if starts else ():
        if _is_message(event):
            exchanges.append(
                Exchange(typed_text(event.content), piped_text(event.content), event.id, event.invocation_id)
            )
        elif is_reply(event):
            exchanges[-1].reply = typed_text(event.content) or exchanges[-1].reply
            exchanges[-1].answer = answer_in(event) or exchanges[-1].answer
        exchanges[-1].changed_state |= event.actions.state_delta.keys()
        exchanges[-1].is_off_the_record |= bool((event.custom_metadata or {}).get(names.OFF_THE_RECORD))
    return exchanges


async def stored_answers(context: CallbackContext, event_ids: Collection[str]) -> dict[str, Answer]:
    """The answers of these events, as far as the user's latest sessions hold them. ADK's own memory services keep
    only an event's id and text."""
    service, app, user = context.get_invocation_context().session_service, context.session.app_name, context.user_id
    listed = (await service.list_sessions(app_name=app, user_id=user)).sessions if event_ids else []
    recent = GetSessionConfig(num_recent_events=_EVENTS_SEARCHED)
    found: dict[str, Event] = {}
    for entry in sorted(listed, key=lambda each: -each.last_update_time)[:_SESSIONS_SEARCHED]:
        if session := await service.get_session(app_name=app, user_id=user, session_id=entry.id, config=recent):
            found |= {event.id: event for event in session.events if event.id in event_ids}
        if len(found) == len(event_ids):
            break
    return {name: answer for name, event in found.items() if (answer := answer_in(event))}


def _is_message(event: Event) -> bool:
    return event.author == "user" and bool(typed_text(event.content))
