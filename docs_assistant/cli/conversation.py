"""One user's talk with one agent, as `ask`, `chat`, `journal` and `tutor` hold it."""

from google.adk.runners import Runner

from docs_assistant.agents import apps
from docs_assistant.agents.docs import lookups
from docs_assistant.agents.resources import Resources
from docs_assistant.agents.sessions import SessionStore
from docs_assistant.agents.turn import Turn, run_turn
from docs_assistant.cli import console, views
from docs_assistant.errors import InputError, ModelError
from docs_assistant.records import names


class Conversation:
    def __init__(self, resources: Resources, agent: str, session_id: str | None, as_json: bool) -> None:
        self.resources = resources
        self.session_id = session_id
        self._as_json = as_json
        self._runner = Runner(
            app=apps.make_app(apps.make_agent(agent, resources), resources, saves_turns=True),
            session_service=SessionStore(resources.memory),
            memory_service=apps.lasting_memory_service("database", resources),
        )

    async def say(self, text: str, *, piped: str = "", off_the_record: bool = False) -> Turn:
        view = None if self._as_json else views.TurnView()
        before = self.session_id
        try:
            if view:
                view.surface.working("thinking")
            turn = await run_turn(
                self._runner,
                self.resources.settings.user,
                self.session_id,
                text,
                piped=piped,
                off_the_record=off_the_record,
                on_event=view.on_event if view else None,
                on_session=lambda name: setattr(self, "session_id", name),  # it goes on after Ctrl-C or a failure
            )
        except InputError:
            self.session_id = before
            raise
        except ModelError:
            if view and self._runner.app_name == names.DOCS:
                view.surface.close()
                self._offer_passages(text, piped)
            raise
        finally:
            if view:
                view.surface.close()
        if not view:
            console.emit(turn.as_dict())
        elif self._runner.app_name == names.DOCS:
            library = self.resources.library
            version = lookups.own_version(library, turn.session.state)
            view.sources(turn.session.state, version and f"{library.site.product} {version}")
        return turn

    def _offer_passages(self, question: str, piped: str) -> None:
        finding = self.resources.library.consult(question, None, piped)
        if finding.verdict != "not_found":
            console.say("The model did not answer. These are only the closest passages:\n")
            views.passages(finding.hits[:3])
