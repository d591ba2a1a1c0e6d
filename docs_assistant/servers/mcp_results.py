"""What the MCP tools return. Clients get these as the tools' output schemas."""

from typing import Annotated, NotRequired

from pydantic import Field
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12


class Passage(TypedDict):
    page: str
    line: int
    heading: str
    text: str
    only_for_versions: NotRequired[list[str]]
    added_in: NotRequired[str]
    removed_in: NotRequired[str]
    caution: NotRequired[str]
    quoted_from: NotRequired[Annotated[int, Field(description="The line at which the excerpt starts")]]
    is_abridged: NotRequired[Annotated[bool, Field(description="read_page gives the rest")]]


class Found(TypedDict):
    passages: Annotated[list[Passage], Field(description="The best, whole")]
    more_passages: NotRequired[Annotated[list[Passage], Field(description="Further candidates, best first")]]
    version: Annotated[str | None, Field(description="The one that was searched")]
    verdict: Annotated[str, Field(description="A rough guess, made without a language model. Go by the passages.")]
    excerpt: Annotated[str, Field(description="A short quotation, for programs that show one")]
    closest_page: NotRequired[str]


class Place(TypedDict):
    page: str
    line: int


class Page(TypedDict):
    page: str
    passages: list[Passage]
    continues_at_line: NotRequired[int]
    included_text_continues: NotRequired[Place]


class Fact(TypedDict):
    id: str
    text: str


class Memory(Fact):
    at: Annotated[str, Field(description="When it was said, in ISO 8601")]


class Memories(TypedDict):
    memories: list[Memory]
