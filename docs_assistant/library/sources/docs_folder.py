"""Finding the docs in a repository, from its list of files and its site generator's settings."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from pathlib import PurePosixPath

from docs_assistant.errors import InputError
from docs_assistant.library.readers import EXTENSIONS
from docs_assistant.library.sources.drafts import MEDIA
from docs_assistant.text.strings import listed

# A settings file, the setting in it that names the docs folder, and where to look if it names none.
_GENERATORS = (
    (r"docs-assistant\.toml", "", "."),
    (r"mkdocs\.ya?ml", "docs_dir", "docs"),
    (r"book\.toml", "src", "src"),
    (r"conf\.py", "", "."),
    (r"docusaurus\.config\.\w+", "path", "docs"),
    (r"\.v(ite|ue)press/config(\.\w+|/index\.\w+)", "srcDir", "."),
    (r"astro\.config\.\w+", "", "src/content/docs"),
    (r"antora\.yml", "", "."),
    (r"(config/_default/)?(hugo|config)\.(toml|ya?ml|json)", "contentDir", "content"),
    (r"_config\.ya?ml", "", "docs ."),
)
SETTINGS = re.compile(
    "|".join(name for name, _, _ in _GENERATORS)
    + r"|mkdocs[.-][\w.-]+\.ya?ml|(\w+_)?versions\.json|sidebars\.\w+|([\w-]*playbook|site)\.yml"
    + r"|config/_default/[^/]+|(static/)?CNAME"
)
"""What is kept of each folder above the docs."""

_DOCS = re.compile(r"docs?|documentation", re.IGNORECASE)
_FOR_DOCS = re.compile(
    r"docs?|documentation|(docs?[-_]?|web)?site|www|web|(user[-_]?)?(guide|manual)|(hand)?book|wiki|content|source",
    re.IGNORECASE,
)
_NOT_ITS_OWN = re.compile(
    r"(^|/)_*(tests?|e2e|testdata|fixtures?|examples?|samples?|templates?|themes?|playground|node_modules|vendor|"
    r"third[-_]party)_*/"
)

Reader = Callable[[list[str]], dict[str, str]]
"""The texts of some files, by path."""


def find(paths: Collection[str], read: Reader, *, one_version: bool = False) -> str:
    """Empty for the whole repository. With `one_version`, a Docusaurus site's copies of older docs are not taken."""
    own = [each for each in paths if not _NOT_ITS_OWN.search(each)]
    pages = _count_by_folder([each for each in own if each.lower().endswith(EXTENSIONS)])
    built = dict(_generated(own, read, pages, one_version))
    named = [folder for folder in pages if _is_for_docs(folder) and folder.count("/") < 2]
    nested = _outermost([folder for folder in pages if _DOCS.fullmatch(posixpath.basename(folder))])
    is_all_docs = _is_mostly_pages(own)
    for folders in (
        [folder for folder, project in built.items() if not project and folder],
        [folder for folder, project in built.items() if not project or _is_for_docs(project)],
        [folder for folder in named if folder == "docs"],
        [folder for folder in named if _DOCS.fullmatch(posixpath.basename(folder))],
        list(built),
        [folder for folder in named if not is_all_docs or 2 * pages[folder] > pages[""]],
        [folder for folder in nested if not is_all_docs or len(nested) > 1 or 2 * pages[folder] > pages[""]],
        [""] if is_all_docs else [],
    ):
        if len(found := _outermost(folders)) == 1:
            return found[0]
        if found:
            largest = sorted(found, key=lambda folder: -pages[folder])[:6]
            raise InputError(f"The docs may be in {listed(largest, 'or')}. Name the folder with --path.")
    raise InputError("The repository has no obvious docs folder. Name one with --path, or `--path .` for all of it.")


def _generated(paths: list[str], read: Reader, pages: Counter[str], one_version: bool) -> Iterator[tuple[str, str]]:
    """Each folder of pages that a generator builds, with the folder of its project."""
    found = [
        (path, (match[1] or "").rstrip("/"), setting, usual)
        for name, setting, usual in _GENERATORS
        for pattern in [re.compile(rf"((?:[^/]+/){{0,3}}?)(?:{name})")]
        for path in paths
        if (match := pattern.fullmatch(path))
    ]
    texts = read([path for path, _, setting, _ in found if setting])
    for path, project, setting, usual in found:
        if "docusaurus" in posixpath.basename(path) and pages[_joined(project, "versioned_docs")] and not one_version:
            yield project, project
            continue
        values = re.findall(rf"""^\s*"?{setting}"?\s*[:=]\s*["']?([^\s"',#]+)""", texts.get(path, ""), re.MULTILINE)
        if setting == "path":  # the blog and other plugins have a setting of that name too
            values = [each for each in values if _DOCS.fullmatch(posixpath.basename(each.rstrip("/")))]
        if setting == "contentDir" and len(values) > 1:  # one for each language
            values = []
        folders = [_joined(project, each) for each in (*values, *usual.split())]
        if (folder := next((each for each in folders if pages[each]), None)) is not None:
            yield folder, project


def _joined(project: str, relative: str) -> str:
    folder = posixpath.normpath(posixpath.join(project, relative))
    return "" if folder == "." else folder


def _count_by_folder(paths: list[str]) -> Counter[str]:
    """With all that lies below each. Hidden folders are never read."""
    shown = (each for each in paths if "/." not in f"/{each}")
    return Counter(_joined("", str(folder)) for path in shown for folder in PurePosixPath(path).parents)


def _is_for_docs(folder: str) -> bool:
    return all(_FOR_DOCS.fullmatch(name) for name in folder.split("/"))


def _outermost(folders: list[str]) -> list[str]:
    return [each for each in folders if not any(each != other and is_within(each, other) for other in folders)]


def _is_mostly_pages(paths: list[str]) -> bool:
    """Files with no extension, such as a licence, say nothing either way."""
    names = [each.lower() for each in paths if "/." not in f"/{each}" and "." in posixpath.basename(each)]
    others = [each for each in names if not each.endswith(MEDIA)]
    return 2 * sum(each.endswith(EXTENSIONS) for each in others) > len(others)


def is_within(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")
