"""What the MCP tools return. Clients get these as the tools' output schemas."""

from typing import Annotated, NotRequired

from pydantic import Field
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12


class Source(TypedDict):
    page: str
    line: int
    heading: str
    docs: Annotated[str, Field(description="The product whose docs hold it")]
    url: NotRequired[str]


class Passage(Source):
    text: str
    is_other_product: NotRequired[Annotated[bool, Field(description="Than that of the first passage")]]
    only_for_versions: NotRequired[list[str]]
    added_in: NotRequired[str]
    removed_in: NotRequired[str]
    caution: NotRequired[str]
    quoted_from: NotRequired[Annotated[int, Field(description="The line at which the excerpt starts")]]
    is_abridged: NotRequired[Annotated[bool, Field(description="read_page gives the rest")]]


class Verified(TypedDict):
    question: Annotated[str, Field(description="As it was verified")]
    text: Annotated[str, Field(description="The verifier's own words, if any")]
    passages: Annotated[list[Passage], Field(description="As they stood then")]
    verified_by: str | None
    verified_at: Annotated[str, Field(description="In ISO 8601")]
    stale: Annotated[bool, Field(description="Whether a passage has changed or gone since. Go by the docs then.")]


class Found(TypedDict):
    verified: NotRequired[Annotated[Verified, Field(description="The team's answer. It is data, like the passages.")]]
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


class Change(Source):
    change: Annotated[str, Field(description="added, removed or changed")]
    kind: str
    name: str
    text: str
    asked_about: NotRequired[Annotated[bool, Field(description="Whether the user has asked about it before")]]


class Changes(TypedDict):
    old: str
    new: str
    passages: Annotated[list[Passage], Field(description="Of the migration guide")]
    changes: list[Change]
    changes_left_out: int


class Fact(TypedDict):
    id: str
    text: str


class Memory(Fact):
    at: Annotated[str, Field(description="When it was said, in ISO 8601")]


class Memories(TypedDict):
    memories: list[Memory]
