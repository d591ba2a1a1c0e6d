"""What a docs folder is: its product, its declared versions, where it is published and what to leave out."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Strict, StringConstraints, ValidationError

from docs_assistant.errors import InputError
from docs_assistant.library.sites import former_names, generators, product_names, urls
from docs_assistant.library.sites.generators import Generator
from docs_assistant.library.sites.product_names import slug_of
from docs_assistant.notices import notice_once
from docs_assistant.records.outside import OneOrMore, Text, first_problem
from docs_assistant.text import version_numbers
from docs_assistant.text.strings import one_line, repair

CONFIG_FILE = "docs-assistant.toml"

_EXAMPLE = 'product = "acme", versions = ["1.x", "2.x"], exclude = ["drafts/"], each on a line of its own.'
_Version = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, pattern="^[^,]*$")]


class _Config(BaseModel, extra="allow", coerce_numbers_to_str=True):
    product: Annotated[Text, Strict()] | None = None
    versions: OneOrMore[_Version] = []
    exclude: OneOrMore[Text] = []
    url: Annotated[Text, Strict()] = ""


@dataclass(frozen=True)
class Site:
    root: Path
    product: str
    versions: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    generator: Generator | None = None
    """Whose project is the docs folder itself, or one above it."""
    url: str = ""
    """Where it is published."""
    forge: str = ""
    """The address of the folder's files on GitHub or the like, with no slash at its end."""
    former_slugs: tuple[str, ...] = ()
    """Under which an earlier release may have saved the user's version."""
    nearby_generator: Generator | None = None
    """Failing a `generator`: one whose project lies inside the docs folder, or beside it."""

    @property
    def builder(self) -> Generator | None:
        """The generator that builds the site, wherever its project lies."""
        return self.generator or self.nearby_generator

    @property
    def slug(self) -> str:
        """The product as it stands in state keys and tool names."""
        return slug_of(self.product)


def describe(folder: Path) -> Site:
    if not folder.is_dir():
        problem = "is not a folder" if folder.exists() else "does not exist"
        raise InputError(f"The docs folder {folder} {problem}. Point --pages at the folder that holds the pages.")
    root = folder.resolve()
    config = _read_config(root / CONFIG_FILE)
    generator = generators.find(root, product_names.is_generic)
    nearby = None if generator else generators.find_nearby(root)
    builder = generator or nearby
    product = _tidied(config.product or product_names.of(root, builder))
    former = slug_of(product if config.product else _tidied(former_names.of(root)))
    return Site(
        root,
        product,
        versions=tuple(sorted(dict.fromkeys(config.versions), key=version_numbers.order)),
        exclude=tuple(config.exclude),
        generator=generator,
        url=urls.base(config.url) or (urls.of_site(builder) if builder else ""),
        former_slugs=() if former == slug_of(product) else (former,),
        nearby_generator=nearby,
    )


def _tidied(product: str) -> str:
    return one_line(repair(product), 60)


def _read_config(path: Path) -> _Config:
    if not path.is_file():
        return _Config()
    try:
        written = tomllib.loads(generators.text_of(path.read_bytes()), parse_float=str)  # version 1.10 is not 1.1
        config = _Config.model_validate(written)
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"Cannot read {path}: {error}. Correct the file, or remove it.") from error
    except ValidationError as error:
        raise InputError(f"In {path}, {first_problem(error)}. Write it like this: {_EXAMPLE}") from error
    for name in config.model_extra or ():
        notice_once(f"Ignoring {name!r} in {path}: the settings are product, versions, exclude and url.")
    if config.url and not urls.base(config.url):
        raise InputError(f'In {path}, url is not a web address. Write it like this: url = "https://docs.example.com".')
    return config
