"""One user's talk with one agent, as `ask`, `chat`, `journal` and `tutor` hold it."""

import asyncio

from docs_assistant.agents import apps
from docs_assistant.agents.resources import Resources
from docs_assistant.agents.running import run_turn
from docs_assistant.cli import console, views
from docs_assistant.errors import InputError, ModelError
from docs_assistant.library.questions.query import Question
from docs_assistant.records import names
from docs_assistant.records.reasons import Reason


class Conversation:
    def __init__(self, resources: Resources, agent: str, session_id: str | None, as_json: bool) -> None:
        self.resources = resources
        self.session_id = session_id
        self.is_chat = False
        self._as_json = as_json
        resources.has_text_view = not as_json
        memory = apps.lasting_memory_service("database", resources)
        self._runner = apps.make_runner(apps.make_agent(agent, resources), resources, memory, saves_turns=True)

    async def say(self, text: str, *, piped: str = "", off_the_record: bool = False) -> None:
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
                await self._offer_passages(text, piped)
            raise
        finally:
            if view:
                view.surface.close()
        if not view:
            console.emit(turn.as_dict())
        elif turn.answer:
            view.sources(turn.answer)
            view.next_steps(turn.answer, in_chat=self.is_chat)

    async def _offer_passages(self, question: str, piped: str) -> None:
        asked, asker = Question(question, piped), await self.resources.asker(self.resources.settings.user)
        library = (await asyncio.to_thread(self.resources.docs.choose, asked, asker))[0].library
        finding = await asyncio.to_thread(library.consult, asked, asker.version_of(library))
        fitting = [each for each in finding.candidates if not each.is_overridden]
        if fitting and finding.reason is not Reason.NO_MATCH:
            console.say("The model did not answer. These are only the closest passages:\n")
            views.passages((each.passage for each in fitting[:3]), self.resources.docs)
