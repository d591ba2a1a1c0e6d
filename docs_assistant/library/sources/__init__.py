"""Where docs come from: a folder, a git repository or a site. Each source is imported when it is first needed."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from docs_assistant.library.sources import forges

if TYPE_CHECKING:
    from docs_assistant.library.sources.records import Fetched, Order


def kind_of(location: str, *, has_git_options: bool = False) -> str:
    """The module of this package that fetches it.

    A path, a ref or tags say that a web address is a repository's, where the address itself does not.
    """
    if location.startswith("/"):
        return "folder"
    return "git" if has_git_options or forges.is_repository(location) else "site"


def fetch(order: "Order") -> "Fetched":
    """Every edition that comes back has pages. Those that the order's previous copy has are left as they are."""
    kind = kind_of(order.location, has_git_options=bool(order.path or order.ref or order.tags))
    source: Callable[[Order], Fetched] = import_module(f"{__name__}.{kind}").fetch
    return source(order)
