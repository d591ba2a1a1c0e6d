"""The plain values in a settings file that is JavaScript or TypeScript. It is never run.

Parsers of JSON5 and the like stop at the first function or variable, and every real file has those.
"""

import re
from collections.abc import Collection
from typing import Any

_TOKEN = re.compile(
    r"""(?:\s+|//.*|/\*[\s\S]*?(?:\*/|\Z))*+"""  # what stands between tokens
    r"""([\w$]+(?:\??\.[\w$]+)*|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\[\s\S])*+`"""
    r"""|/(?! )(?:[^/\\\n]|\\.){1,200}+/|\|\||\?\?|=>|[=!]==?|\S|\Z)"""
)
_CLOSERS = frozenset({"}", "]", ")", ""})
_ENDS = _CLOSERS | {",", ";", "const", "let", "var", "export", "return", "module.exports"}


def read(text: str, telling_keys: Collection[str]) -> dict[str, Any]:
    """The object with the most of those keys. Numbers and booleans are strings, and what is computed is None."""
    reader = _Reader(_TOKEN.findall(text), frozenset(telling_keys))
    while not reader.is_done:
        reader.group()
    return max(reversed(reader.objects), key=lambda each: sum(key in each for key in telling_keys), default={})


class _Reader:
    def __init__(self, tokens: list[str], telling_keys: frozenset[str]) -> None:
        self._telling_keys = telling_keys
        self._left = ["", *reversed(tokens)]
        self._constants: dict[str, Any] = {"true": "true", "false": "false"}
        self.objects: list[dict[str, Any]] = []
        """The outermost ones that have a telling key."""

    @property
    def is_done(self) -> bool:
        return len(self._left) == 1

    def group(self) -> tuple[list[Any], dict[str, Any]]:
        """Reads up to a closing bracket. Returns the values that stand alone, and those that have a key."""
        items, fields = [], {}
        while (token := self._left[-1]) not in _CLOSERS:
            if token in ("const", "let", "var"):
                self._declaration()
            elif self._left[-2] == ":":
                del self._left[-2:]
                fields[token.strip("'\"")] = self._value()
            elif token in _ENDS:
                self._left.pop()
            elif token in self._constants and self._left[-2] in (",", "}"):  # { title } means { title: title }
                fields[token] = self._value()
                items.append(fields[token])
            else:
                items.append(self._value())
        self._take()
        return items, fields

    def _take(self) -> str:
        return "" if self.is_done else self._left.pop()

    def _declaration(self) -> None:
        self._take()
        if self._left[-1].isidentifier():
            name = self._take()
            self._constants[name] = self._value()

    def _value(self) -> Any:
        """Of `a || b` and `a ? b : c` it is the last, which is what holds with no environment variables set."""
        value, is_computed = None, False
        while self._left[-1] not in _ENDS:
            token = self._take()
            if token in ("||", "??", ":", "="):
                value, is_computed = None, False
            elif token == "+":
                is_computed = True
            else:
                found = self._operand(token)
                value = found if value is None or isinstance(found, dict) else value
        return None if is_computed else value

    def _operand(self, token: str) -> Any:
        if token == "{":
            earlier, fields = len(self.objects), self.group()[1]
            if not self._telling_keys.isdisjoint(fields):
                self.objects[earlier:] = [fields]
            return fields
        if token == "[":
            return self.group()[0]
        if token == "(":  # a call such as defineConfig({…}) stands for the object that it is given
            return next((each for each in self.group()[0] if isinstance(each, dict)), None)
        if token[0] == "`":
            pieces = re.split(r"\$\{(.*?)\}", token[1:-1])
            pieces[1::2] = (self._constants.get(name) for name in pieces[1::2])
            return "".join(pieces) if all(isinstance(each, str) for each in pieces) else None
        if token[0] in "'\"":
            return re.sub(r"\\(\W)", r"\1", token[1:-1]) if "\\" in token else token[1:-1]
        return token if token[0].isdigit() else self._constants.get(token)
