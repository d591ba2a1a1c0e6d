"""What a name in a sentence stands for: a command, a flag or a setting."""

import re
from itertools import takewhile

from docs_assistant.library.changes.inventory import Inventory
from docs_assistant.library.changes.invocations import LONG_FLAG, is_command_word
from docs_assistant.library.changes.records import What
from docs_assistant.library.changes.version_editions import CODE_SPAN, trail
from docs_assistant.library.splitting.passages import Passage

_VARIABLE = re.compile(r"[A-Z][A-Z\d_]{2,}")
_CALLED_A_SETTING = r"`+ (?:config\w* )?(?:setting|option|environment variable|key)"


class Names:
    def __init__(self, old: Inventory, new: Inventory) -> None:
        self._new = new
        self._program = new.commands.program
        self._commands = {name for each in (old, new) for name in (*each.commands.documented, *each.used_commands)}
        self._settings = {*old.settings, *new.settings}
        self._owners: dict[str, set[str]] = {}
        for each in (old, new):
            listed = ((command, flag) for command, flags in each.flags.items() for flag in flags)
            for command, flag in (*listed, *each.used_flags):
                self._owners.setdefault(flag, set()).add(command)

    def identify(self, written: str, context: str = "") -> tuple[What, str]:
        """What it is, and its name in full. The `context` is the text around it, which may name a flag's command."""
        command = self._command(written)
        if (flag := LONG_FLAG.search(written)) and (command or written.startswith("-")):
            return "flag", f"{command or self._owner(flag[0], context)} {flag[0]}".strip()
        name = written.removeprefix("$")
        if self._program and re.search(re.escape(written) + "`+ (?:sub)?command", context) and not command:
            command = self._command(f"{self._program} {written}")
        if name in self._settings or _VARIABLE.fullmatch(name):
            return "setting", name
        if command and command != self._program:
            words = takewhile(is_command_word, written.removeprefix(f"{self._program} ").split())
            return "command", " ".join([self._program, *words])
        is_setting = " " not in name and re.search(re.escape(name) + _CALLED_A_SETTING, context)
        return ("setting" if is_setting else "note"), written

    def subject_of(self, passage: Passage) -> tuple[What, str]:
        """What its entry or its heading is about."""
        heading, command = trail(passage)[-1], self._new.commands.above(passage)
        written = passage.name if re.search("[A-Za-z]", passage.name) else heading
        if command and written.startswith("-") and (flag := LONG_FLAG.search(written)):
            return "flag", f"{command} {flag[0]}"
        if command.endswith(f" {written}") or command == written:
            return "command", command
        return self.identify(written.partition(" [")[0], passage.text)

    def as_command(self, written: str) -> str:
        return f"{self._program} {written.removeprefix(f'{self._program} ')}"

    def _command(self, written: str) -> str:
        """The program's name may be left out, if the manuals have the command."""
        words = written.split()
        is_in_full = words[:1] == [self._program]
        words = words if is_in_full else [self._program, *words]
        starts = (" ".join(words[:count]) for count in range(len(words), 1, -1))
        known = next((each for each in starts if each in self._commands), "")
        return known or (" ".join(takewhile(is_command_word, words[:3])) if is_in_full else "")

    def _owner(self, flag: str, context: str) -> str:
        named = {self._command(each) for each in CODE_SPAN.findall(context) if not each.startswith("-")} - {""}
        for commands in (named, self._owners.get(flag, set())):
            if len(commands) == 1:
                return next(iter(commands))
        return "" if self._commands - {self._program} else self._program
