"""Tools as commands: `save_note --title T --content C`, derived from each tool's signature. Loads no ADK."""

import argparse
import inspect
import json
import math
import shlex
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NoReturn

from pydantic import ConfigDict, TypeAdapter, ValidationError

from docs_assistant.errors import InputError
from docs_assistant.library.sources.credentials import hidden
from docs_assistant.text.masking import announce, mask_data
from docs_assistant.text.strings import one_line, repair

Tool = Callable[..., Any]
Result = dict[str, Any]

_YES, _NO = ("true", "yes", "y", "on", "1"), ("false", "no", "n", "off", "0")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{self.prog}: {one_line(hidden(message))}. Usage: {self.usage}")


@dataclass(frozen=True)
class Toolbox:
    presenters: dict[Tool, Callable[[Result], str]]
    """Each tool, with what turns its result into Markdown for people."""
    reading_only: frozenset[str]
    """Tools that show what is stored. Their turns are not remembered a second time."""

    def tool(self, name: str) -> Tool:
        by_name = {tool.__name__: tool for tool in self.presenters}
        if not (tool := by_name.get(name.replace("-", "_"))):
            raise InputError(f"There is no tool {hidden(name)[:40]!r}. Choose one of: {', '.join(by_name)}.")
        return tool

    def parser(self, name: str, parents: Sequence[argparse.ArgumentParser] = ()) -> argparse.ArgumentParser:
        tool = self.tool(name)
        parser = _Parser(
            tool.__name__,
            usage=_usage(tool),
            description=_summary(tool),
            parents=parents,
            add_help=False,
            allow_abbrev=False,
        )
        for parameter in _parameters(tool):
            kind = _kind(parameter)
            shape: dict[str, Any] = {"type": {int: int, float: _number}.get(kind, str)}
            shape["metavar"] = parameter.name.upper()
            if typing.get_origin(kind) is list:
                shape |= {"nargs": "+", "action": "extend"}
            elif kind is bool:
                shape = {"type": _flag, "metavar": "yes|no", "nargs": "?", "const": True}
            flags = dict.fromkeys((f"--{parameter.name.replace('_', '-')}", f"--{parameter.name}"))
            required = parameter.default is parameter.empty
            parser.add_argument(*flags, dest=f"tool.{parameter.name}", required=required, **shape)
        return parser

    def parse(self, message: str) -> tuple[Tool, dict[str, Any]]:
        """A message like `/save_note --title T --content C`."""
        try:
            name, *words = shlex.split(message.removeprefix("/")) or [""]
        except ValueError as error:
            raise InputError(f"Cannot read that command ({error}). Put quotes around values, in pairs.") from error
        arguments = arguments_of(self.parser(name).parse_args(words))
        return self.tool(name), arguments

    def listing(self, prefix: str = "/") -> str:
        return "\n".join(f"- `{prefix}{_usage(tool)}`: {_summary(tool)}" for tool in self.presenters)


def of_agent(agent: str) -> Toolbox:
    """`journal` or `tutor`."""
    found: Toolbox = import_module(f"docs_assistant.agents.{agent}.presenting").TOOLBOX
    return found


def arguments_of(parsed: argparse.Namespace) -> dict[str, Any]:
    given = {name.removeprefix("tool."): value for name, value in vars(parsed).items() if name.startswith("tool.")}
    return {
        name: _items(value) if isinstance(value, list) else value for name, value in given.items() if value is not None
    }


def command(name: str, arguments: dict[str, Any]) -> str:
    """The message that calls a tool. Values are masked one by one, since masking the whole could upset its quotes."""
    masked = mask_data(arguments)
    announce(json.dumps(arguments), json.dumps(masked))
    words = [f"/{name.replace('-', '_')}"]
    for key, value in masked.items():
        text = json.dumps(value, ensure_ascii=False) if isinstance(value, list) else str(value)
        words += [f"--{key}={shlex.quote(text)}"] if text.startswith("-") else [f"--{key}", shlex.quote(text)]
    return " ".join(words)


def typed_arguments(tool: Tool, given: dict[str, Any]) -> dict[str, Any]:
    """A model's arguments, as the types in the tool's signature. It may pass "5" for 5, or null to leave one out."""
    return {
        each.name: _typed(given[each.name], _kind(each), each.name)
        for each in _parameters(tool)
        if given.get(each.name) is not None
    }


def checked(text: str, what: str, limit: int) -> str:
    """A tool's text argument, of a length that can be stored."""
    text = repair(text).strip()
    if not text or len(text) > limit:
        raise InputError(f"The {what} must have 1 to {limit:,} characters, and has {len(text):,}. Give another one.")
    return text


def _typed(value: object, kind: Any, name: str) -> Any:
    if typing.get_origin(kind) is list and not isinstance(value, list):
        value = _items([str(value)])
    try:
        return TypeAdapter(kind, config=ConfigDict(coerce_numbers_to_str=True)).validate_python(value)
    except ValidationError as error:
        raise InputError(f"{name} is {str(value)[:40]!r}. {error.errors()[0]['msg']}.") from error


def _parameters(tool: Tool) -> list[inspect.Parameter]:
    return [each for each in inspect.signature(tool).parameters.values() if each.name != "tool_context"]


def _kind(parameter: inspect.Parameter) -> Any:
    """Its type, without the `| None` of an optional one."""
    return typing.get_args(parameter.annotation)[0] if parameter.default is None else parameter.annotation


def _usage(tool: Tool) -> str:
    words = [tool.__name__]
    for each in _parameters(tool):
        flag = f"--{each.name.replace('_', '-')}" + ("" if _kind(each) is bool else f" {each.name[0].upper()}")
        words.append(flag if each.default is each.empty else f"[{flag}]")
    return " ".join(words)


def _summary(tool: Tool) -> str:
    return (inspect.getdoc(tool) or "").partition("\n")[0]


def _number(text: str) -> float:
    number = float(text.removesuffix("%"))
    if not math.isfinite(number):
        raise ValueError(text)
    return int(number) if number.is_integer() else number


def _flag(text: str) -> bool:
    if (word := text.strip().lower()) not in (*_YES, *_NO):
        raise argparse.ArgumentTypeError(f"its value is {hidden(word)[:40]!r}. Give yes or no")
    return word in _YES


def _items(values: list[str]) -> list[str]:
    """A list may be given as several values, joined by commas, or as JSON."""
    try:
        if len(values) == 1 and isinstance(decoded := json.loads(values[0]), list):
            return [str(item) for item in decoded]
    except (ValueError, RecursionError):
        pass
    return [
        item.strip() for value in values for item in (value.split(",") if len(values) == 1 else [value]) if item.strip()
    ]
