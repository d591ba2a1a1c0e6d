"""A folder of the user's. It is read where it is, so there is nothing to fetch."""

from pathlib import Path

from docs_assistant.errors import InputError
from docs_assistant.library.sources.drafts import has_pages
from docs_assistant.library.sources.records import Fetched, Order


def fetch(order: Order) -> Fetched:
    folder = Path(order.location, order.path)
    if not folder.is_dir():
        problem = "is not a folder" if folder.exists() else "does not exist"
        raise InputError(f"{folder} {problem}. Give a folder, a git URL, or a site's address with its https://.")
    if not folder.resolve().is_relative_to(Path(order.location).resolve()):
        raise InputError(f"{folder} is a link that leaves {order.location}. Give the folder that it leads to.")
    if not has_pages(folder):
        raise InputError(f"{folder} holds no pages. Give the folder that holds the docs.")
    return Fetched()
