"""All that one edition says the product has: its commands, flags and settings."""

import re
from collections import defaultdict
from functools import cached_property

from docs_assistant.library.changes.commands import FEWEST_IN_A_REFERENCE, Commands
from docs_assistant.library.changes.definitions import Definition, definitions_in
from docs_assistant.library.changes.invocations import LONG_FLAG, Invocation
from docs_assistant.library.changes.version_editions import CODE_SPAN, Edition, Sentence, sentences_of
from docs_assistant.text.strings import identifier
from docs_assistant.text.words import has_name

_VARIABLE_FIELD = re.compile(r"(?i)(?:- )?env[\w ]{0,20}:")
_RUNNING_OTHERS = ("run", "exec")
"""Commands whose later flags belong to the program that they start."""


class Inventory:
    """What has a definition is surely the product's. What is only used in an example or a sentence is listed apart."""

    def __init__(self, product: str, program: str, edition: Edition, invocations: list[Invocation]) -> None:
        self.product, self.edition = product, edition
        self.commands = Commands(program, edition, invocations)
        self._with_other_programs = {each.passage.section for each in invocations if each.program != program}
        self._run_in: dict[tuple[str, str, str], set[str]] = defaultdict(set)
        for each in self.commands.invocations:
            self._run_in[each.passage.section].add(self.commands.run_by(each))
        self.flags: dict[str, dict[str, Definition]] = {}
        """By command, and then by each spelling."""
        self.settings: dict[str, list[Definition]] = {}
        for definition in definitions_in(edition):
            if not definition.is_flag:
                self.settings.setdefault(definition.name, []).append(definition)
            elif (command := self._owner(definition)) is not None:
                for name in definition.names:
                    self.flags.setdefault(command, {}).setdefault(name, definition)

    def inherited(self, command: str, flag: str) -> Definition | None:
        """As a command above this one, or the program itself, defines it."""
        words = command.split()
        parents = (self.flags.get(" ".join(words[:count]), {}) for count in range(1, len(words)))
        return next((each[flag] for each in parents if flag in each), None)

    @cached_property
    def flags_named(self) -> dict[str, set[str]]:
        """For each command, the flags that it is run with, or that the text under its heading names."""
        found: dict[str, set[str]] = defaultdict(set)
        for sentence in self.edition.current:
            if "--" in sentence.text:
                found[self.commands.above(sentence.passage)].update(LONG_FLAG.findall(sentence.text))
        for passage in self.edition.passages:
            for block in (each for each in passage.blocks if each.kind == "code" and "--" in each.text):
                found[self.commands.above(passage)].update(LONG_FLAG.findall(block.text))
        return found

    @cached_property
    def used_commands(self) -> dict[str, Sentence]:
        """None where a reference lists the program's flags and no commands: it takes tasks or files of the user's."""
        found: dict[str, Sentence] = {}
        if self.commands.documented or len(self.flags.get(self.commands.program, ())) < FEWEST_IN_A_REFERENCE:
            for each in self.commands.invocations:
                if (command := self.commands.run_by(each)) not in found:
                    found[command] = _said_of(command, each)
        return found

    @cached_property
    def used_flags(self) -> dict[tuple[str, str], Sentence]:
        """By command and flag. One that a sentence names alone is of the only command that its section runs."""
        found: dict[tuple[str, str], Sentence] = {}
        for each in self.commands.invocations:
            command = self.commands.run_by(each)
            if not set(each.words[:1]) & set(_RUNNING_OTHERS) or each.arguments[1:2] == tuple(each.flags[:1]):
                found |= {(command, flag): _said_of(flag, each) for flag in each.flags if (command, flag) not in found}
        for sentence in (each for each in self.edition.current if "`--" in each.text):
            section = sentence.passage.section
            if len(self._run_in.get(section, ())) == 1 and section not in self._with_other_programs:
                (command,) = self._run_in[section]
                for match in filter(None, map(LONG_FLAG.match, CODE_SPAN.findall(sentence.text))):
                    found.setdefault((command, match[0]), sentence)
        return found

    @cached_property
    def used_variables(self) -> dict[str, Sentence]:
        """Those that start with the product's name. One that only spells a setting, or that a flag's entry gives as
        its "Env var:", is left out."""
        prefixes = {identifier(each).upper() for each in (self.product, self.commands.program) if each}
        pattern = re.compile(rf"\b(?:{'|'.join(prefixes)})_([A-Z\d_]*[A-Z\d])\b")
        spelled_otherwise = {identifier(name).upper() for name in self.settings}
        of_flags = {identifier(flag[2:]).upper() for flags in self.flags.values() for flag in flags}
        found: dict[str, Sentence] = {}
        for sentence in (each for each in self.edition.current if "_" in each.text):
            for match in pattern.finditer(sentence.text):
                is_a_flags = match[1] in of_flags and _VARIABLE_FIELD.match(sentence.text)
                if match[1] not in spelled_otherwise and not is_a_flags:
                    found.setdefault(match[0], sentence)
        return found

    def _owner(self, flag: Definition) -> str | None:
        """The command that its headings name, or else the one that is run with it, or beside it. None if the flag is
        another program's."""
        passage = flag.passage
        if command := self.commands.above(passage):
            return command
        run_here = self._run_in.get(passage.section, set())
        if self.commands.is_of_another_program(passage) or (
            passage.section in self._with_other_programs and not run_here
        ):
            return None
        on_page = (each for each in self.commands.invocations if each.passage.host == passage.host)
        run_with_it = {self.commands.run_by(each) for each in on_page if flag.name in each.flags}
        commands = run_with_it or run_here
        return next(iter(commands)) if len(commands) == 1 else self.commands.program


def _said_of(name: str, invocation: Invocation) -> Sentence:
    """The sentence that names it, or else the command line itself."""
    naming = (each for each in sentences_of([invocation.passage]) if name in each.text and has_name(each.text, name))
    typed = " ".join([invocation.program, *invocation.arguments])
    return next(naming, Sentence(f"`{typed}`", invocation.line, invocation.passage))
