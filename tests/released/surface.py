"""The public surface, as a set of one-line facts. Those that start with `requires` are what a caller must give."""

import argparse
import asyncio
import inspect
import json
import os
import sys
from pathlib import Path

from mcp import ClientSession, StdioServerParameters, stdio_client

import session_client
from docs_assistant import DatabaseMemoryService
from docs_assistant.cli import arguments
from tests.support.commands import EVERYDAY, PROGRAMS, ROOT
from tests.support.providers import MODELS, Step

GEMINI = ("--model", MODELS["gemini"])
QUESTIONS = {"questions": [{"question": "list releases", "pages": ["install.md"], "answer_contains": ["x"]}]}
TOOL_COMMANDS = [
    "journal log_operation --operation a --details b",
    "journal get_session_summary -c",
    "journal save_note --title a --content b --tags c",
    "journal list_notes --tag c",
    "journal search_notes --query b",
    "journal delete_note --note-id n1",
    "journal set_preference --key tone --value calm",
    "journal get_preferences",
    "journal add_team_bookmark --name a --url https://example.com",
    "journal list_team_bookmarks",
    "tutor set_user_preferences --language English --difficulty-level beginner",
    "tutor start_learning_session --topic logs",
    "tutor search_past_lessons --query logs",
    "tutor calculate_quiz_grade --correct-answers 1 --total-questions 2",
    "tutor record_topic_completion --topic logs --quiz-score 50",
    "tutor set_learning_goals --goals deploying",
    "tutor get_user_progress",
    "tutor get_recommendations",
    "tutor make_quiz --topic releases",
]


def parsers(parser):
    yield parser
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for child in action.choices.values():
                yield from parsers(child)


def command_lines():
    for parser in (*parsers(arguments.build()), session_client.build_parser()):
        yield f"command {parser.prog}"
        positionals = [action for action in parser._actions if not action.option_strings]
        for action in parser._actions:
            for name in action.option_strings or [f"argument {positionals.index(action) + 1}"]:
                yield f"command {parser.prog}: {name}{'' if action.nargs == 0 else ' with a value'}"
                yield from (f"command {parser.prog}: {name} may be {choice}" for choice in action.choices or ())
                if action.required:
                    yield f"requires command {parser.prog}: {name}"


def python_names():
    from docs_assistant import agent

    yield f"python APP = {agent.APP}, app.name = {agent.app.name}, root_agent.name = {agent.root_agent.name}"
    methods = "__init__ add_session_to_memory add_events_to_memory add_memory search_memory delete_memory close"
    functions = {f"DatabaseMemoryService.{name}": getattr(DatabaseMemoryService, name) for name in methods.split()}
    functions |= {
        each.__name__: each for each in (session_client.run_questions, agent.make_runner, agent.ask, agent.show)
    }
    for name, function in functions.items():
        yield f"python {name} is {'async' if inspect.iscoroutinefunction(function) else 'plain'}"
        for position, parameter in enumerate(inspect.signature(function).parameters.values(), 1):
            yield f"python {name}: {parameter.name}"
            if parameter.kind is not parameter.KEYWORD_ONLY:
                yield f"python {name}: {parameter.name} at position {position}"
            if parameter.default is parameter.empty:
                yield f"requires python {name}: {parameter.name}"


def agent_tools(shell, provider):
    """As a chat model is told of them."""
    for agent in ("docs", "journal", "tutor"):
        shell.ask("Hello", "--agent", agent, *GEMINI)
        for tool in (each for group in provider.requests[-1]["tools"] for each in group["functionDeclarations"]):
            schema = next((value for key, value in tool.items() if key.startswith("parameters")), {})
            yield from _tool(f"tool {agent} {tool['name']}", schema)


def mcp_tools():
    async def describe():
        server = StdioServerParameters(command=PROGRAMS[EVERYDAY][0], args=["mcp"], env=dict(os.environ))
        async with stdio_client(server, errlog=sys.__stderr__) as streams, ClientSession(*streams) as client:
            await client.initialize()
            facts = [
                fact
                for each in (await client.list_tools()).tools
                for fact in _tool(f"mcp {each.name}", each.input_schema)
            ]
            for name, given in (
                ("search_docs", {"query": "roll back", "version": "1.x"}),
                ("read_page", {"page": "rollback.md"}),
                ("list_changes", {"old": "1.x", "new": "2.x"}),
                ("remember", {"text": "My shell is zsh"}),
                ("recall", {"query": "shell"}),
            ):
                facts += _fields(
                    f"mcp {name} returns ", json.loads((await client.call_tool(name, given)).content[0].text)
                )
            return facts

    return asyncio.run(describe())


def json_lines(shell, provider):
    def run(*words, label=None):
        lines = [json.loads(line) for line in shell(*words, "--json").out.splitlines()]
        facts.extend(_line(label or " ".join(words[:2]), lines))
        return lines[0]

    def ask(*words):
        return run("ask", *words, label="ask")

    facts = list(_line("lab", shell.lab("I run 2.x. How do I list releases?", "--user", "lee").lines))
    session = ask("I run 1.x and my editor is helix. How do I roll back?")["session_id"]
    for message in (
        "Remember that my cluster is called atlas",
        "We upgraded to 2.1",
        "How did you tell me to roll back?",
        "Forget my cluster name",
        "What is the tallest mountain?",
    ):
        ask(message)
    provider.script = [Step(call="read_page", args={"page": "rollback.md"}), Step("Run `docuctl undo --now`.")]
    ask("How do I undo a deploy?", *GEMINI)
    for command in TOOL_COMMANDS:
        quiz = run(*command.split(), label=command.split()[0])
    answers = ",".join("a" for _ in quiz["state"]["user:open_quiz"]["questions"])
    run("tutor", "answer_quiz", "--answers", answers, label="tutor")
    run("tutor", "reset_progress", label="tutor")
    Path("questions.json").write_text(json.dumps(QUESTIONS | {"unanswerable": ["lasagne"]}))
    Path("old.jsonl").write_text('{"text": "Fridays are frozen", "used_at": 1}')
    run("search", "roll back", label="search")
    run("eval", "questions.json", label="eval")
    for command in ("index", "gaps", "doctor", "warm status", "sessions list", "state show", "memory import old.jsonl"):
        run(*command.split())
    ask("I run 2.x. How do I read the logs?")
    run("show", label="show")
    run("changes", "--from", "1.x", label="changes")
    run("feedback", "wrong", "--comment", "Too short", label="feedback")
    run("gaps")
    verified = run("answers", "add", "Who is on call?", "--text", "Ask in the channel.")["id"]
    run("answers", "list")
    run("answers", "remove", verified)
    run("docs", "add", "acme", ROOT / "pages")
    run("docs", "list")
    run("docs", "remove", "acme")
    run("sessions", "show", session)
    run("sessions", "summarize", session, *GEMINI)
    fact = run("memory", "add", "My shell is zsh")["id"]
    for command in ("memory list", "memory search shell", "memory export", "memory prune", f"memory forget {fact}"):
        run(*command.split())
    run("state", "unset", "user:docuctl_version")
    run("sessions", "delete", session)
    run("erase", "--yes", label="erase")
    return facts


def describe(shell, provider):
    return {
        *command_lines(),
        *python_names(),
        *agent_tools(shell, provider),
        *json_lines(shell, provider),
        *mcp_tools(),
    }


def _tool(name, schema):
    yield name
    for argument, about in schema.get("properties", {}).items():
        kinds = [each["type"].lower() for each in about.get("anyOf", [about])]
        yield from (f"{name}: {argument} may be {kind}" for kind in kinds)
    yield from (f"requires {name}: {argument}" for argument in schema.get("required", ()))


def _line(command, lines):
    for line in lines:
        yield from _fields(f"json {command}: ", line)
        for entry in line.get("transcript", ()):
            if entry["type"] == "result":
                yield from _fields(f"result {entry['name']}: ", entry["response"])


def _fields(prefix, value):
    for key, item in value.items():
        if key in ("args", "response", "state_delta", "value"):  # what these hold depends on the tool or the state key
            yield f"{prefix}{key}"
            continue
        for each, name in [(item, key), *((each, f"{key}[]") for each in (item if isinstance(item, list) else ()))]:
            kind = "number" if type(each) in (int, float) else type(each).__name__
            yield f"{prefix}{name}" if each is None else f"{prefix}{name} is a {kind}"
            if isinstance(each, dict):
                yield from _fields(f"{prefix}{name}.", each)
