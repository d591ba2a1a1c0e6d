"""The docs' commands and examples are run, and the command reference is generated. Run this file to write it."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys

import session_client
from docs_assistant.cli import arguments
from tests.support.commands import ROOT, Processes, Turn

REFERENCE = ROOT / "docs" / "commands.md"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def parsers(parser):
    yield parser
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for child in action.choices.values():
                yield from parsers(child)


def reference():
    os.environ.update(COLUMNS="110", NO_COLOR="1")
    every = [*parsers(arguments.build()), session_client.build_parser()]
    sections = [f"## {parser.prog}\n\n```\n{parser.format_help()}```\n" for parser in every]
    return "\n".join(["# Commands\n\nGenerated from `--help`.\n", *sections])


def test_the_command_reference_is_current():
    def words(text):  # argparse's layout differs between Python versions
        return set(re.findall(r"[\w-]+", text))

    assert words(REFERENCE.read_text()) == words(reference()), "run: python -m tests.test_docs"


def test_every_help_has_an_example_that_parses():
    for parser in parsers(arguments.build()):
        example = shlex.split(re.split(" >", parser.epilog.removeprefix("example:"))[0])
        assert " ".join(example).startswith(parser.prog)
        assert arguments.build(only=example[1]).parse_args(example[1:]).handler


def test_the_lab_page_does_what_it_says():
    results = []
    for line in "".join(blocks("docs/lab.md", "sh")).splitlines():
        session = results[0].lines[0]["session_id"] if results else ""
        results.append(Processes().lab(*shlex.split(line.replace("$SESSION", session))[1:]))
    first, dana, lee, resumed, refused, remembered, forgotten = results
    assert Turn(first.lines[0]).calls == ["set_docuctl_version", "search_docs"]
    assert "docuctl release revert" in Turn(first.lines[0]).answer
    assert "1.x" in Turn(dana.lines[0]).answer
    assert "1.x" not in lee.out
    assert resumed.lines[0]["session_id"] == first.lines[0]["session_id"]
    assert "reversing migration" in Turn(resumed.lines[0]).answer
    assert "Leave out --session" in refused.refused()
    assert Turn(remembered.lines[1]).calls == ["load_memory"]
    assert "r41" in Turn(remembered.lines[1]).answer
    assert Turn(forgotten.lines[0]).status == "not_found"


def test_the_readmes_exchange_is_real(cli, embeddings):
    for exchange in blocks("README.md", "console")[0].split("$ docs-assistant ")[1:]:
        command, _, output = exchange.partition("\n")
        assert cli(*shlex.split(command)).out == output


def test_the_journal_and_tutor_pages_commands_work(cli):
    for line in "".join(blocks("docs/journal.md", "sh") + blocks("docs/tutor.md", "sh")).splitlines():
        assert cli(*shlex.split(line.partition(" > ")[0])[1:]).status == 0, line


def test_the_eval_example_passes(cli, tmp_path):
    (tmp_path / "questions.json").write_text(blocks("docs/your-docs.md", "json")[0])
    (tmp_path / "docs").symlink_to(ROOT / "pages")
    assert cli(*shlex.split(blocks("docs/your-docs.md", "sh")[0])[1:]).status == 0


def test_the_python_example_runs():
    command = [sys.executable, "-c", blocks("docs/integrations.md", "python")[0]]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "My region is eu-west-1\n"
    assert json.loads(blocks("docs/integrations.md", "json")[0])["mcpServers"]["docs"]["args"][0] == "mcp"


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\(([\w./-]+)#?([\w-]*)\)", page.read_text()):
            headings = re.findall(r"^#+ (.+)", (page.parent / target).read_text(), re.MULTILINE)
            assert not anchor or anchor in [each.lower().replace(" ", "-") for each in headings], (page, target)


if __name__ == "__main__":
    REFERENCE.write_text(reference())
