"""A whole specification as a page: its introduction, operations, ways to authenticate, and named schemas."""

from collections.abc import Iterator
from pathlib import Path

from docs_assistant.library.readers.document import Block, Document, UnreadableError, squeeze
from docs_assistant.library.readers.files import read_bytes
from docs_assistant.library.readers.located import Text, from_json, from_yaml, mapping, sequence, string
from docs_assistant.library.readers.openapi import MAX_BYTES
from docs_assistant.library.readers.openapi.operations import LEVEL, Operations
from docs_assistant.library.readers.openapi.prose import Prose
from docs_assistant.library.readers.openapi.schemas import Object, Schemas
from docs_assistant.text.strings import decode

_OAUTH_ADDRESSES = {"authorizationUrl": "authorization URL", "tokenUrl": "token URL", "refreshUrl": "refresh URL"}


def read(path: Path) -> Document:
    text = decode(read_bytes(path, MAX_BYTES, "for an API specification"))
    specification = mapping(from_json(text) if path.suffix.lower() == ".json" else from_yaml(text))
    if not specification.keys() & {"openapi", "swagger"}:
        raise UnreadableError("not an OpenAPI specification, though it holds one; save that as a file of its own")
    sections = sorted(filter(None, _Sections(specification).all()), key=lambda section: section[0].line)
    if "\n" not in text.strip():
        sections = list(_numbered(sections))
    title = squeeze(string(mapping(specification.get("info")).get("title")))
    return Document([block for section in sections for block in section], {"title": title} if title else {})


def _numbered(sections: list[list[Block]]) -> Iterator[list[Block]]:
    """In a file of one line, each section still needs a line of its own to be cited by."""
    line = 1
    for section in sections:
        yield [block._replace(line=line) for block in section]
        line += 1 + max(block.text.count("\n") for block in section)


class _Sections:
    def __init__(self, specification: Object) -> None:
        self._specification = specification
        self._schemas = Schemas(specification)
        self._prose = Prose()
        self._operations = Operations(specification, self._schemas, self._prose)

    def all(self) -> Iterator[list[Block]]:
        specification, components = self._specification, mapping(self._specification.get("components"))
        info = mapping(specification.get("info"))
        yield self._described(string(info.get("title")), string(info.get("description") or info.get("summary")))
        yield self._servers()
        for tag in map(mapping, sequence(specification.get("tags"))):
            yield self._described(string(tag.get("name")), string(tag.get("description")))
        yield from self._operations.sections()
        for name, each in mapping(components.get("securitySchemes", specification.get("securityDefinitions"))).items():
            yield list(self._security_scheme(name, self._schemas.resolved(each)))
        for name, each in mapping(components.get("schemas", specification.get("definitions"))).items():
            yield list(self._schema(name, mapping(each)))

    def _described(self, name: str, description: Text) -> list[Block]:
        blocks = list(self._prose.blocks(description, 1, under=LEVEL))
        return [Block("heading", description.line, squeeze(name), level=LEVEL), *blocks] if blocks else []

    def _servers(self) -> list[Block]:
        blocks = [
            self._prose.entry(url.line, f"Base URL `{url}`", [], server.get("description"))
            for server in map(mapping, sequence(self._specification.get("servers")))
            if (url := string(server.get("url")))
        ]
        if host := string(self._specification.get("host")):
            address = host + string(self._specification.get("basePath"))
            starts = [f"{string(each)}://" for each in sequence(self._specification.get("schemes"))] or [""]
            blocks += [Block("text", host.line, f"Base URL `{start}{address}`.") for start in starts]
        return [Block("heading", blocks[0].line, "Servers", level=LEVEL), *blocks] if blocks else []

    def _security_scheme(self, name: Text, scheme: Object) -> Iterator[Block]:
        yield Block("heading", name.line, f"Authentication: {name}", level=LEVEL)
        yield Block("text", name.line, f"Authenticate with `{name}`: {_how_to_authenticate(scheme)}.")
        yield from self._prose.blocks(scheme.get("description"), name.line, under=LEVEL)
        flows = mapping(scheme.get("flows")) or ({scheme["flow"]: scheme} if string(scheme.get("flow")) else {})
        for kind, flow in flows.items():
            own, line = mapping(flow), max(kind.line, name.line)
            addresses = [f"{label} `{own[key]}`" for key, label in _OAUTH_ADDRESSES.items() if string(own.get(key))]
            yield self._prose.entry(line, f"Flow `{kind}`", addresses, None)
            for scope, about in mapping(own.get("scopes")).items():
                yield self._prose.entry(max(scope.line, line), f"Scope `{scope}`", [], about)

    def _schema(self, name: Text, schema: Object) -> Iterator[Block]:
        """Fields that it takes from another schema are cited at its own line."""
        yield Block("heading", name.line, f"Schema {name}", level=LEVEL)
        traits = self._schemas.traits(schema, is_required=False)
        yield self._prose.entry(name.line, f"Schema `{name}`", traits, schema.get("description"))
        is_composed = bool(schema.keys() & {"$ref", "allOf", "oneOf", "anyOf", "items"})
        for block in self._operations.fields("Field", schema):
            yield block._replace(line=name.line if is_composed else max(block.line, name.line))


def _how_to_authenticate(scheme: Object) -> str:
    kind = string(scheme.get("type"))
    if kind == "apiKey":
        place = string(scheme.get("in")).replace("query", "query parameter")
        return f"send the API key in the `{string(scheme.get('name'))}` {place}"
    if kind in ("http", "basic"):
        method = (string(scheme.get("scheme")) or kind).capitalize()
        form = f" ({form})" if (form := str(string(scheme.get("bearerFormat")))) else ""
        return f"send the header `Authorization: {method}` with your {'token' if method == 'Bearer' else 'login'}{form}"
    if kind == "openIdConnect":
        return f"OpenID Connect, discovered at `{string(scheme.get('openIdConnectUrl'))}`"
    return {"oauth2": "OAuth 2", "mutualTLS": "a client certificate (mutual TLS)"}.get(kind, kind)
