"""Putting an agent, its plugins and its services together as an ADK Runner."""

from importlib import import_module

from google.adk.agents.base_agent import BaseAgent
from google.adk.apps import App
from google.adk.memory import InMemoryMemoryService
from google.adk.memory.base_memory_service import BaseMemoryService
from google.adk.runners import Runner

from docs_assistant.agents.beginning import ResourcesPlugin
from docs_assistant.agents.memory_service import SharedMemoryService
from docs_assistant.agents.plugins.bounds import BoundsPlugin
from docs_assistant.agents.plugins.masking import MaskingPlugin
from docs_assistant.agents.plugins.outcome import OutcomePlugin
from docs_assistant.agents.plugins.remembering import RememberingPlugin
from docs_assistant.agents.resources import Resources
from docs_assistant.agents.sessions import SessionStore
from docs_assistant.errors import InputError, missing_extra
from docs_assistant.records import names
from docs_assistant.text.masking import mask
from docs_assistant.text.strings import one_line


def make_agent(kind: str, resources: Resources) -> BaseAgent:
    if kind not in names.APPS:
        raise InputError(f"There is no agent {kind!r}. Choose one of: {', '.join(names.APPS)}.")
    agent: BaseAgent = import_module(f"docs_assistant.agents.{kind}.assembly").build(resources)
    return agent


def make_app(agent: BaseAgent, resources: Resources, *, saves_turns: bool = False) -> App:
    plugins = [ResourcesPlugin(resources), OutcomePlugin(), MaskingPlugin(resources), BoundsPlugin()]
    name = agent.name if agent.name in names.ALL_APPS else names.DOCS
    return App(name=name, root_agent=agent, plugins=[*plugins, RememberingPlugin()] if saves_turns else plugins)


def make_runner(
    agent: BaseAgent, resources: Resources, memory: BaseMemoryService | None = None, *, saves_turns: bool = False
) -> Runner:
    """Without a `memory`, that of the process. The lab client spells these steps out, and nothing else does."""
    return Runner(
        app=make_app(agent, resources, saves_turns=saves_turns),
        session_service=SessionStore(resources.memory),
        memory_service=memory or InMemoryMemoryService(),
    )


def lasting_memory_service(choice: str, resources: Resources) -> BaseMemoryService:
    """`choice` is `database`, or a URI in ADK's registry."""
    if choice == "database":
        return SharedMemoryService(resources)
    from google.adk.cli.service_registry import get_service_registry

    try:
        service = get_service_registry().create_memory_service(
            choice, agents_dir=str(resources.settings.folders.config)
        )
    except (ValueError, ImportError, OSError) as error:
        if isinstance(error, ImportError) and choice.startswith(("agentengine:", "rag:")):
            raise InputError(missing_extra(f"--memory {mask(choice)}", "vertex")) from error
        raise InputError(f"Cannot use --memory {mask(choice)}: {one_line(str(error))}") from error
    if service is None:
        raise InputError(
            f"--memory {mask(choice)} is unknown. Use process, database, or an ADK URI like agentengine://ID."
        )
    return service
