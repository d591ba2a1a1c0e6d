"""One operation as a section: what it does, what it takes, what it returns, and who may call it."""

from collections.abc import Iterator
from itertools import islice

from docs_assistant.library.readers.document import Block, squeeze
from docs_assistant.library.readers.located import Text, mapping, sequence, string
from docs_assistant.library.readers.openapi.prose import Prose
from docs_assistant.library.readers.openapi.schemas import Object, Schemas, is_true, line_of
from docs_assistant.text.words import sentences

LEVEL = 2
_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_MOST_FIELDS = 100
_MOST_RETURNED_FIELDS = 12
_PARAMETERS = {"formData": "Form field", "header": "Header"}


class Operations:
    def __init__(self, specification: Object, schemas: Schemas, prose: Prose) -> None:
        self._specification = specification
        self._schemas = schemas
        self._prose = prose

    def sections(self) -> Iterator[list[Block]]:
        for group, label in (("paths", ""), ("webhooks", "webhook "), ("x-webhooks", "webhook ")):
            for path, written in mapping(self._specification.get(group)).items():
                item = self._schemas.resolved(written)
                if elsewhere := string(item.get("$ref")):
                    pointer = Block("text", path.line, f"`{path}` is described in `{elsewhere}`.")
                    yield [Block("heading", path.line, f"{label}{path}", level=LEVEL), pointer]
                for method in (key for key in item if key in _METHODS):
                    line = method.line if method in mapping(written) and method.line > path.line else path.line
                    yield list(self._section(f"{method.upper()} {label}{path}", line, mapping(item[method]), item))

    def _section(self, name: str, line: int, operation: Object, path_item: Object) -> Iterator[Block]:
        summary = squeeze(string(operation.get("summary") or path_item.get("summary"))).rstrip(".")
        title = f"{name}: {sentences(summary)[0].rstrip('.')}" if summary else name
        yield Block("heading", line, title, level=LEVEL)
        yield Block("text", line, f"{summary}: `{name}`." if summary else f"Request: `{name}`.")
        if is_true(operation.get("deprecated")):
            yield Block("text", line, "This operation is deprecated.")
        description = operation.get("description") or path_item.get("description")
        if string(description).strip().rstrip(".") != summary:
            for block in self._prose.blocks(description, line, under=LEVEL):
                # A heading would take the parameters and the responses under it.
                yield block._replace(kind="text", text=f"{block.text}:", level=0) if block.kind == "heading" else block
        yield from self._parameters(operation, path_item, line)
        yield from self._body(operation.get("requestBody"), line)
        for status, response in mapping(operation.get("responses")).items():
            if not status.startswith("x-"):
                yield self._response(status, self._schemas.resolved(response), max(status.line, line))
        own_line = max([line, *(key.line for key in operation if key == "security")])
        yield from self._security(operation.get("security", self._specification.get("security")), own_line)
        if identifier := string(operation.get("operationId")):
            yield Block("text", max(identifier.line, line), f"Its operation id is `{identifier}`.")

    def _parameters(self, operation: Object, path_item: Object, line: int) -> Iterator[Block]:
        """The operation's own replace those of its path."""
        shared = [(each, line) for each in sequence(path_item.get("parameters"))]
        own = [(each, max(line_of(each, line), line)) for each in sequence(operation.get("parameters"))]
        resolved = [(self._schemas.resolved(each), at) for each, at in shared + own]
        by_name = {(string(each.get("in")), string(each.get("name"))): (each, at) for each, at in resolved}
        for (place, name), (parameter, at) in by_name.items():
            if place == "body":
                yield from self._body(parameter, at)
            elif name:
                schema = (_schema_of(parameter) or parameter) | {"deprecated": parameter.get("deprecated")}
                traits = self._schemas.traits(schema, is_required=is_true(parameter.get("required")))
                label = _PARAMETERS.get(place, f"{place} parameter".strip().capitalize())
                about = parameter.get("description") or self._schemas.resolved(schema).get("description")
                yield self._prose.entry(at, f"{label} `{name}`", traits, about)

    def _body(self, written: object, line: int) -> Iterator[Block]:
        if not (body := self._schemas.resolved(written)):
            return
        line, schema = max(line_of(written, line), line), _schema_of(body)
        required = "required" if is_true(body.get("required")) else ""
        traits = [self._schemas.type_of(schema), required, *mapping(body.get("content"))]
        yield self._prose.entry(line, "Request body", list(filter(None, traits)), body.get("description"))
        yield from (block._replace(line=line) for block in self.fields("Body field", schema, is_request=True))

    def fields(self, label: str, schema: object, *, is_request: bool = False) -> Iterator[Block]:
        for field in islice(self._schemas.fields(schema), _MOST_FIELDS):
            own = self._schemas.resolved(field.schema)
            if not (is_request and is_true(own.get("readOnly"))):
                traits = self._schemas.traits(field.schema, is_required=field.is_required)
                yield self._prose.entry(field.line, f"{label} `{field.name}`", traits, own.get("description"))

    def _response(self, status: Text, response: Object, line: int) -> Block:
        schema = _schema_of(response)
        kind = self._schemas.type_of(schema)
        traits = [kind] if kind else []
        if status.startswith("2"):  # errors mostly share one schema
            fields = islice(self._schemas.fields(schema), _MOST_FIELDS)
            names = [f"`{field.name}`" for field in fields if "." not in field.name]
            more = ", …" if len(names) > _MOST_RETURNED_FIELDS else ""
            traits += [f"with {', '.join(names[:_MOST_RETURNED_FIELDS])}{more}"] if names else []
        traits += [f"header `{name}`" for name in mapping(response.get("headers"))]
        label = "Any other response" if status == "default" else f"Response {status}"
        return self._prose.entry(line, label, traits, response.get("description"))

    def _security(self, requirements: object, line: int) -> Iterator[Block]:
        """Any one requirement will do, with all the schemes that it names. An empty one, or none, asks for nothing."""
        if isinstance(requirements, list):
            ways = [" and ".join(map(_scheme, mapping(each).items())) or "none" for each in requirements or [{}]]
            yield self._prose.entry(line, f"Authentication: {' or '.join(ways)}", [], None)


def _scheme(requirement: tuple[str, object]) -> str:
    name, scopes = requirement
    listed = ", ".join(f"`{string(each)}`" for each in sequence(scopes))
    return f"`{name}` (scope {listed})" if listed else f"`{name}`"


def _schema_of(holder: Object) -> Object:
    """OpenAPI 3 gives one for each media type, and they seldom differ."""
    offered = (mapping(each).get("schema") for each in mapping(holder.get("content")).values())
    return mapping(holder.get("schema") or next(filter(None, offered), None))
