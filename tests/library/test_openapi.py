import json
import os

import pytest
import yaml

from docs_assistant.agents.docs.citing import invented_places
from docs_assistant.library.readers import is_page, reader_for
from docs_assistant.library.readers.document import UnreadableError
from tests.library.format_files import document_of, line_with, passages_of

SPEC = """\
# The kiln's API
openapi: 3.1.0
info:
  title: Kiln API
  version: "1.10"
  description: |
    Fires pots.

    ## Limits
    Ten calls a second.
security: [{key: []}]
paths:
  /v2/kilns/{id}/firings:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      summary: List firings
      security: []
      parameters:
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: The firings
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Firing"}}
    post:
      summary: Start a firing
      deprecated: true
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Firing"}
      responses:
        "409": {description: The kiln is **hot**.}
  /glazes:
    $ref: "glazes.yaml"
components:
  parameters:
    Limit: {name: limit, in: query, description: How many, schema: {type: integer, default: 20}}
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Kiln-Key}
  schemas:
    Firing:
      allOf: [{$ref: "#/components/schemas/Firing"}]
      required: [cone]
      properties:
        cone: {type: string, enum: ["04", "6"], description: How hot.}
        next: {$ref: "#/components/schemas/Firing"}
        serial: {type: integer, readOnly: true}
"""
AS_DATA = yaml.safe_load(SPEC)
FORMS = {
    "kiln.yaml": SPEC,
    "sorted.yml": yaml.safe_dump(AS_DATA),
    "kiln.json": json.dumps(AS_DATA, indent="\t"),
    "small.json": json.dumps(AS_DATA, sort_keys=True, separators=(",", ":")),
}


def under(passages, heading):
    (passage,) = [each for each in passages if heading in each.heading]
    return passage


@pytest.mark.parametrize("name", FORMS)
def test_an_operation_is_a_passage(tmp_path, name):
    found = passages_of(tmp_path / name, FORMS[name])
    assert is_page(str(tmp_path / name))
    listing, starting = under(found, "GET /v2/kilns/{id}/firings"), under(found, "POST /v2/kilns/{id}/firings")
    assert listing.text.split("\n\n") == [
        "List firings: `GET /v2/kilns/{id}/firings`.",
        "Path parameter `id` (string, required).",
        "Query parameter `limit` (integer, default `20`): How many.",
        "Response 200 (array of Firing, with `cone`, `next`, `serial`): The firings.",
        "Authentication: none.",
    ]
    assert starting.text.split("\n\n")[1:] == [
        "This operation is deprecated.",
        "Path parameter `id` (string, required).",
        "Request body (Firing, application/json).",
        "Body field `cone` (string, required, one of `04`, `6`): How hot.",
        "Body field `next` (Firing).",
        "Response 409: The kiln is hot.",
        "Authentication: `key`.",
    ]
    assert listing.line < starting.line
    assert {each.scope for each in found} == {""}
    assert "`X-Kiln-Key` header" in under(found, "Authentication: key").text
    assert under(found, "/glazes").text == "`/glazes` is described in `glazes.yaml`."


@pytest.mark.parametrize(("name", "key"), [("kiln.yaml", "post:"), ("sorted.yml", "post:"), ("kiln.json", '"post"')])
def test_an_operation_is_cited_by_its_line(tmp_path, name, key):
    assert under(passages_of(tmp_path / name, FORMS[name]), "POST").line == line_with(FORMS[name], key)


def test_the_introduction_has_its_own_headings_and_lines(tmp_path):
    limits = under(passages_of(tmp_path / "kiln.yaml", SPEC), "Limits")
    assert (limits.heading, limits.line) == ("Kiln API > Limits", line_with(SPEC, "Ten calls"))


def test_swagger_2_with_merged_keys(tmp_path):
    text = """\
swagger: "2.0"
host: kiln.example.org
schemes: [https]
x-shared: &shared {responses: {404: {description: No such pot}}}
paths:
  /pots:
    put:
      <<: *shared
      parameters:
        - {name: dry, in: query, type: boolean, default: false}
        - {name: pot, in: body, schema: {properties: {size: {properties: {cm: {type: number}}}}}}
"""
    found = passages_of(tmp_path / "old.yaml", text)
    assert under(found, "Servers").text == "Base URL `https://kiln.example.org`."
    for sentence in ("`dry` (boolean, default `false`)", "Body field `size.cm` (number)", "404: No such pot"):
        assert sentence in under(found, "PUT /pots").text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("package.json", '{"name": "x", "dependencies": {"swagger": "2.0", "openapi": "3.0.0"}}'),
        ("mkdocs.yml", "site_name: x\nopenapi: 3.0.0"),
        ("values.yaml", "servers:\n  openapi: 3.0.0"),
        ("empty.json", ""),
    ],
)
def test_other_data_is_no_page(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert not is_page(str(tmp_path / name))
    assert reader_for(name) is None


def test_links_and_pipes_are_not_opened(tmp_path):
    (tmp_path / "kiln.yaml").write_text(SPEC)
    (tmp_path / "link.yaml").symlink_to(tmp_path / "kiln.yaml")
    os.mkfifo(tmp_path / "pipe.yaml")
    assert not any(is_page(str(tmp_path / name)) for name in ("link.yaml", "pipe.yaml", "missing.yaml"))


def test_a_large_sorted_specification_is_found_and_read(tmp_path):
    text = json.dumps(AS_DATA | {"components": {"examples": {"big": "x" * 5 * 2**20}}}, sort_keys=True, indent=1)
    assert under(passages_of(tmp_path / "big.json", text), "POST").line == line_with(text, '"post"')
    assert is_page(str(tmp_path / "big.json"))


ALIASES = "".join(f"x-{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        ("x-0: &a0 [x]\n" + ALIASES, "repeats itself"),
        ("x:\n" + "- " * 50_000, "nests"),
        ("info:\n\ttitle: x", "not valid YAML at line 3"),
    ],
    ids=["aliases", "depth", "tab"],
)
def test_a_bad_specification_says_why(tmp_path, rest, reason):
    with pytest.raises(UnreadableError, match=reason):
        document_of(tmp_path / "bad.yaml", "openapi: 3.0.0\n" + rest)


def test_json_with_a_comment_is_refused_by_name(tmp_path):
    with pytest.raises(UnreadableError, match="not valid JSON at line 1"):
        document_of(tmp_path / "kiln.json", "// generated\n" + FORMS["kiln.json"])
    assert is_page(str(tmp_path / "kiln.json"))


def test_invented_citations_are_seen_in_every_format():
    reply = "See a.adoc:3, b.pdf:12, c.ipynb:7 and openapi.yaml:40. Mend your values.yaml:9."
    assert invented_places(reply, [], "") == ["a.adoc:3", "b.pdf:12", "c.ipynb:7", "openapi.yaml:40"]
