"""The docs' commands and examples are run, and the command reference is generated. Run this file to write it."""

import json
import os
import re
import shlex
import subprocess
import sys

import session_client
from docs_assistant.cli import arguments
from tests.released.surface import parsers
from tests.support.commands import ROOT, Processes, Turn

REFERENCE = ROOT / "docs" / "commands.md"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def reference():
    os.environ.update(COLUMNS="110", NO_COLOR="1")
    every = [*parsers(arguments.build()), session_client.build_parser()]
    sections = [f"## {parser.prog}\n\n```\n{parser.format_help()}```\n" for parser in every]
    return "\n".join(["# Commands\n\nGenerated from `--help`.\n", *sections])


def test_the_command_reference_is_current():
    def by_command(text):  # words in order, since argparse's layout differs between Python versions
        return [re.findall(r"-*\w+", section) for section in text.split("\n## ")]

    assert by_command(REFERENCE.read_text()) == by_command(reference()), "run: python -m tests.test_docs"


def test_every_flag_in_the_manual_belongs_to_its_command():
    flags = {
        parser.prog.removeprefix("docs-assistant "): {name for each in parser._actions for name in each.option_strings}
        for parser in parsers(arguments.build())
    }
    flags["scripts/ask"] = {name for each in session_client.build_parser()._actions for name in each.option_strings}
    del flags["docs-assistant"], flags["journal"], flags["tutor"]  # the tools' own flags are run below
    mentions = []
    for page in {ROOT / "README.md", *ROOT.glob("docs/*.md")} - {REFERENCE}:
        for code in [*re.findall(r"`([^`\n]+)`", page.read_text()), *"".join(blocks(page, "sh")).splitlines()]:
            line = re.sub(r'"[^"]*"', "", code).rpartition("docs-assistant ")[2].partition(" | ")[0]
            if command := max((name for name in flags if line.startswith(f"{name} ")), key=len, default=None):
                mentions += [(page.name, command, flag) for flag in re.findall(r" (--?[a-z][\w-]*)", line)]
    assert len(mentions) > 20
    assert [each for each in mentions if each[2] not in flags[each[1]]] == []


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


def test_the_readmes_second_process_knows_the_version():
    *asks, _ = blocks("README.md", "sh")[0].splitlines()
    _, second = [Processes().lab(*shlex.split(line)[1:]) for line in asks]
    assert Turn(second.lines[0]).answer in " ".join((ROOT / "README.md").read_text().split())


def test_the_readmes_exchange_is_real(cli, embeddings):
    for exchange in blocks("README.md", "console")[0].split("$ docs-assistant ")[1:]:
        command, _, output = exchange.partition("\n")
        assert cli(*shlex.split(command)).out == output


def test_the_journal_and_tutor_pages_commands_work(cli):
    for line in "".join(blocks("docs/journal.md", "sh") + blocks("docs/tutor.md", "sh")).splitlines():
        assert cli(*shlex.split(line.partition(" > ")[0])[1:]).status == 0, line


def test_the_examples_on_your_own_docs_pass(cli, tmp_path):
    (tmp_path / "questions.json").write_text(blocks("docs/your-docs.md", "json")[0])
    (tmp_path / "docs").symlink_to(ROOT / "pages")
    for line in "".join(blocks("docs/your-docs.md", "sh")).splitlines():
        assert cli(*shlex.split(line, comments=True)[1:]).status == 0, line


def test_the_python_example_runs():
    command = [sys.executable, "-c", blocks("docs/integrations.md", "python")[0]]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "My region is eu-west-1\n"
    assert json.loads(blocks("docs/integrations.md", "json")[0])["mcpServers"]["docs"]["args"][0] == "mcp"


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\(([\w./-]+)#?([\w-]*)\)", page.read_text()):
            headings = re.findall(r"^#+ (.+)", (page.parent / target).read_text(), re.MULTILINE)
            anchors = [re.sub(r"[^\w-]", "", each.lower().replace(" ", "-")) for each in headings]
            assert not anchor or anchor in anchors, (page, target)


if __name__ == "__main__":
    REFERENCE.write_text(reference())
