"""Following `$ref` inside one file, and saying what a schema allows."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import unquote

from docs_assistant.library.readers.document import squeeze
from docs_assistant.library.readers.located import Text, mapping, sequence, string

_MOST_HOPS = 20
_MOST_PARTS = 30
_MOST_NESTING = 2
_MOST_CHOICES = 20
_LIMITS = {"minimum": "minimum", "maximum": "maximum", "maxLength": "longest", "maxItems": "most items"}

Object = dict[Any, Any]


class Field(NamedTuple):
    name: str
    """With those of the fields that it is in, as in `owner.email`."""
    line: int
    schema: Object
    is_required: bool


class Schemas:
    def __init__(self, specification: Object) -> None:
        self._specification = specification

    def resolved(self, value: object) -> Object:
        """What stands beside a reference overrides its target. Another file is never opened, nor an address."""
        found = mapping(value)
        for _ in range(_MOST_HOPS):
            if not (reference := string(found.get("$ref"))).startswith("#/"):
                break
            beside = {key: each for key, each in found.items() if key != "$ref"}
            found = self._at(reference) | beside
        return found

    def _at(self, reference: str) -> Object:
        found: object = self._specification
        for step in unquote(reference).split("/")[1:]:
            steps = {str(at): each for at, each in enumerate(found)} if isinstance(found, list) else mapping(found)
            found = steps.get(step.replace("~1", "/").replace("~0", "~"))
        return mapping(found)

    def fields(self, schema: object, *, outer: str = "") -> Iterator[Field]:
        """Those of an object, or of an array's items, each followed by the fields inside it."""
        parts = list(self._parts(schema))
        required = {string(name) for part, is_sure in parts if is_sure for name in sequence(part.get("required"))}
        properties = {name: each for part, _ in parts for name, each in mapping(part.get("properties")).items()}
        for name, each in properties.items():
            yield Field(outer + name, name.line, mapping(each), name in required)
            is_named = "$ref" in mapping(each) or "$ref" in mapping(mapping(each).get("items"))
            if outer.count(".") < _MOST_NESTING and not is_named:  # a named schema has a section of its own
                yield from self.fields(each, outer=f"{outer}{name}.")

    def _parts(self, schema: object) -> Iterator[tuple[Object, bool]]:
        """The schemas that it is made of, and whether each applies always or is one of a choice."""
        pending = [(schema, True)]
        for value, is_sure in islice(pending, _MOST_PARTS):  # it grows meanwhile, and without end in a cycle
            part = self.resolved(value)
            yield part, is_sure
            pending += [(each, is_sure) for each in [*sequence(part.get("allOf")), part.get("items")] if each]
            pending += [(each, False) for each in _choices(part)]

    def type_of(self, schema: object, depth: int = 0) -> str:
        own = mapping(schema)
        if reference := string(own.get("$ref")):
            return reference.rpartition("/")[2]
        if depth <= _MOST_NESTING:
            if "items" in own:
                return f"array of {self.type_of(own['items'], depth + 1) or 'values'}"
            for word, parts in ((" or ", _choices(own)), (" and ", sequence(own.get("allOf")))):
                if names := [name for each in parts[:_MOST_CHOICES] if (name := self.type_of(each, depth + 1))]:
                    return word.join(dict.fromkeys(names))
        return " or ".join(map(string, sequence(own.get("type")))) or string(own.get("type"))

    def traits(self, schema: object, *, is_required: bool) -> list[str]:
        """As in: integer, required, default `20`, maximum `100`."""
        own = self.resolved(schema)
        choices = sequence(own.get("enum")) or sequence(self.resolved(own.get("items")).get("enum"))
        shown = [f"`{squeeze(each)}`" for each in map(string, choices[:_MOST_CHOICES]) if each]
        traits = [
            self.type_of(schema),
            string(own.get("format")),
            "required" if is_required else "",
            "deprecated" if is_true(own.get("deprecated")) else "",
            f"one of {', '.join(shown)}{', …' if len(choices) > _MOST_CHOICES else ''}" if shown else "",
        ]
        for key, label in {"default": "default", "const": "always", **_LIMITS}.items():
            traits.append(f"{label} `{squeeze(own[key])}`" if string(own.get(key)) else "")
        return list(filter(None, traits))


def is_true(value: object) -> bool:
    return string(value).lower() == "true"


def line_of(value: object, default: int) -> int:
    """Of an object's first key."""
    first = next(iter(mapping(value)), None)
    return first.line if isinstance(first, Text) else default


def _choices(schema: Object) -> list[Any]:
    return sequence(schema.get("oneOf")) or sequence(schema.get("anyOf"))
