"""The product's commands in one edition, and which of them a passage is about."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from docs_assistant.library.changes.invocations import Invocation, is_command_word
from docs_assistant.library.changes.version_editions import Edition, Sentence, summary_of, trail
from docs_assistant.library.splitting.packing import line_at
from docs_assistant.library.splitting.passages import Passage

_COMMANDS_HEAD = re.compile(r"(?i)[\w ]{0,30}commands:\s*")
_COMMANDS_LINE = re.compile(r" {1,6}([a-z][\w-]*):? {2,}(\S.*)")
_KEY = re.compile(r"(?m)^ *([a-z][\w-]*):$")
_USAGE = re.compile(r"(?m)^\s*[Uu]sage:\s+([a-z][\w-]*(?: [a-z][\w-]*){0,3})")
_SHARED_FLAGS = re.compile(r"(?i)\b(?:global|inherited)\b")
_PART_OF_A_REFERENCE = re.compile(r"(?i)usage|arguments|options|flags")
_USUAL_SUBCOMMANDS = frozenset(
    """add apply build check clean clear create delete disable edit enable export get import init install list login
    logout ls prune pull push put remove rename reset restore revert revoke rm rotate run set show start status stop
    sync uninstall unset update upgrade use verify""".split()  # noqa: SIM905
)
FEWEST_IN_A_REFERENCE = 5


class Commands:
    """A command is written with its program, as in "acme cache clear"."""

    def __init__(self, program: str, edition: Edition, invocations: list[Invocation]) -> None:
        self.program = program
        self.invocations = [each for each in invocations if each.program == program]
        self._edition = edition
        self._other_programs = {each.program for each in invocations if each.flags} - {program}
        self._run_on_page: dict[str, set[str]] = {}
        for each in self.invocations:
            starts = (" ".join([program, *each.words[:count]]) for count in range(len(each.words) + 1))
            self._run_on_page.setdefault(each.passage.host, set()).update(starts)
        after_options = (word for each in self.invocations if not each.words for word in each.arguments[1:])
        self.mentioned = {f"{program} {word}" for word in after_options}.union(*self._run_on_page.values())
        """Every command that is run anywhere, among much that only starts with one."""
        self._headed: dict[tuple[str, str], str] = {}

    @cached_property
    def documented(self) -> dict[str, Sentence]:
        """Those that have a heading, or a line in a help text, each with the sentence that says what it does."""
        found: dict[str, Sentence] = {}
        for passage in self._edition.passages:
            for heading in trail(passage):
                command = self._of_heading(heading, passage.host) if heading[:1].islower() else ""
                if command and command not in found:
                    paragraphs = (each.text for each in passage.blocks if each.kind == "text")
                    found[command] = Sentence(summary_of(paragraphs), passage.line, passage)
        return dict(self._in_help_texts()) | found

    @property
    def has_reference(self) -> bool:
        """Then a command that only an example runs is a plugin's, a script's or an argument."""
        return len(self.documented) >= FEWEST_IN_A_REFERENCE

    def run_by(self, invocation: Invocation) -> str:
        """Its command, without the example's own values. Where no reference tells, a second word is a subcommand if it
        is a usual one, or stands before a placeholder."""
        words = [self.program, *invocation.words]
        known = max((n for n in range(2, len(words) + 1) if " ".join(words[:n]) in self.documented), default=0)
        if known or self.has_reference or self._is_defined_in_example("".join(words[1:2]), invocation.passage.host):
            return " ".join(words[: known or 1])
        is_before_placeholder = "".join(invocation.arguments[2:3]).startswith("<")
        has_second = len(words) > 2 and (words[2] in _USUAL_SUBCOMMANDS or is_before_placeholder)
        return " ".join(words[: 3 if has_second else 2])

    def above(self, passage: Passage) -> str:
        """The command that its headings name, if any."""
        return self._above.get(id(passage), "")

    @cached_property
    def _above(self) -> dict[int, str]:
        """Generated references may set a subcommand's "Options" beside its heading, rather than under it."""
        found: dict[int, str] = {}
        for page, passages in self._edition.pages.items():
            latest = ""
            for passage in passages:
                headings = trail(passage)
                command = next(filter(None, (self._of_heading(each, page) for each in reversed(headings))), "")
                if not (command and latest.startswith(f"{command} ") and _PART_OF_A_REFERENCE.fullmatch(headings[-1])):
                    latest = command
                found[id(passage)] = self.program if _SHARED_FLAGS.search(headings[-1]) else latest
        return found

    def is_of_another_program(self, passage: Passage) -> bool:
        """As the output of its `--help` is, which stands under that program's name."""
        return trail(passage)[-1].partition(" ")[0] in self._other_programs

    def _is_defined_in_example(self, word: str, page: str) -> bool:
        """As a task runner's page shows a file with the task that it then runs."""
        return (page, word.rpartition(":")[2]) in self._example_keys

    @cached_property
    def _example_keys(self) -> set[tuple[str, str]]:
        blocks = (
            (each.host, block) for each in self._edition.passages for block in each.blocks if block.kind == "code"
        )
        return {(page, key) for page, block in blocks for key in _KEY.findall(block.text)}

    def _of_heading(self, heading: str, page: str) -> str:
        if (heading, page) not in self._headed:
            self._headed[heading, page] = self._read_heading(heading, page) if self.program else ""
        return self._headed[heading, page]

    def _read_heading(self, heading: str, page: str) -> str:
        """The heading "acme add <name>" is a command. "add" and "Acme Add" are one if the page runs `acme add`."""
        written = list(takewhile(lambda word: word[0] not in "<[-(", heading.split()))
        words = [each.lower() for each in written]
        own = words[1:] if words[:1] == [self.program] else words
        if not words or len(own) > 3 or not all(map(is_command_word, own)):
            return ""
        command = " ".join([self.program, *own])
        is_literal = written == [self.program, *own]
        return command if is_literal or command in self._run_on_page.get(page, ()) else ""

    def _in_help_texts(self) -> Iterator[tuple[str, Sentence]]:
        """A long help text is cut into several passages, so a list of commands may go on in the next."""
        parent, is_in_list = "", False
        for passage in self._edition.passages:
            for block in (each for each in passage.blocks if each.kind == "code"):
                if not block.cut_before:
                    parent, is_in_list = "", False
                parent = next(iter(_USAGE.findall(block.text)), parent)
                if not self.program or parent.partition(" ")[0] != self.program:
                    continue
                for offset, line in enumerate(block.text.split("\n")):
                    if is_in_list and (listed := _COMMANDS_LINE.fullmatch(line)):
                        yield f"{parent} {listed[1]}", Sentence(listed[2], line_at(block, offset), passage)
                    elif line[:1].strip():
                        is_in_list = bool(_COMMANDS_HEAD.fullmatch(line))
