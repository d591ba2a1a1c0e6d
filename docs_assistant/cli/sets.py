"""`docs add`, `docs list`, `docs update` and `docs remove`."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console, running
from docs_assistant.errors import AssistantError, InputError
from docs_assistant.inference.embeddings import OFF
from docs_assistant.library import sources
from docs_assistant.library.indexes.upkeep import Patience
from docs_assistant.library.keeping.adding import Keeper, Ready
from docs_assistant.library.opening import library_of
from docs_assistant.library.sets import checking, files
from docs_assistant.library.sets.catalog import Catalog
from docs_assistant.library.sets.records import DocsSet
from docs_assistant.library.sources.credentials import hidden
from docs_assistant.library.sources.git import UNRELEASED
from docs_assistant.notices import notice, notice_once
from docs_assistant.text.strings import counted, listed, stamp

_FIELDS = ("name", "location", "path", "ref", "tags", "url")
_NONE_YET = "No docs sets yet. Add one with `docs-assistant docs add NAME LOCATION`."
_OUTCOMES = {"added": "Added {}", "replaced": "Replaced {}", "updated": "Updated {}", "unchanged": "{} is up to date"}
_KEEPING_ACCESS = {
    "git": "give git a credential helper or an ssh key for it",
    "site": "put the login in ~/.netrc, or run this command again",
}
_MOST_SHOWN = 6


def add(options: Namespace, resources: Resources) -> int:
    keeper = _keeper(resources)
    typed = {key: value for key in _FIELDS if (value := getattr(options, key)) is not None}
    if options.file is None:
        if options.location is None:
            raise InputError("Give a name and a location, or --from FILE. See `docs-assistant docs add --help`.")
        _add(keeper, typed, Path.cwd(), options)
        return 0
    if typed:
        raise InputError("--from takes every set from its file. Leave out the name, the location and their options.")
    if "://" in options.file:
        raise InputError("--from takes a file on this machine. Download it first.")
    file = Path(options.file).expanduser().absolute()
    if not (entries := files.read_entries(file)):
        raise InputError(f"{file} lists no docs set. {files.FORM}")
    labels = [hidden(str(each.get("name") or f"Set {number}"))[:60] for number, each in enumerate(entries, 1)]
    return _each(labels, [partial(_add, keeper, entry, file.parent, options) for entry in entries])


def update(options: Namespace, resources: Resources) -> int:
    keeper = _keeper(resources)
    sets = keeper.catalog.sets() if options.name is None else [keeper.catalog.named(options.name)]
    if not sets:
        console.remark(_NONE_YET)

    def update_one(docs_set: DocsSet) -> None:
        _tell(keeper, docs_set, keeper.update(docs_set), options.json)

    return _each([each.name for each in sets], [partial(update_one, each) for each in sets])


def remove(options: Namespace, resources: Resources) -> None:
    catalog = Catalog(resources.settings.folders)
    docs_set = catalog.named(options.name)
    catalog.remove(docs_set)
    also = "Its folder is untouched" if docs_set.is_folder else "Its copy on this machine is deleted"
    console.result(options.json, {"name": docs_set.name, "outcome": "removed"}, f"Removed {docs_set.name}. {also}.")


def list_sets(options: Namespace, resources: Resources) -> None:
    catalog = Catalog(resources.settings.folders)
    rows, asides, patience = [], [], Patience()
    for docs_set in catalog.sets():
        record, copy = _described(catalog, docs_set), catalog.copy_of(docs_set)
        if copy.snapshots and not copy.versions:
            record |= _told_apart(catalog, docs_set, resources, patience)
        if options.json:
            console.emit(record)
            continue
        age = "read in place" if docs_set.is_folder else console.ago(copy.checked_at) if copy.checked_at else "not yet"
        rows.append((docs_set.name, record["kind"], age, _span(record["versions"]) or "-", docs_set.location))
        asides += [f"{docs_set.name}: {each}" for each in (record["trouble"], *record["remarks"]) if each]
    if rows:
        console.table(rows, ("NAME", "KIND", "FETCHED", "VERSIONS", "LOCATION"))
        for line in asides:
            console.say(line)
    elif not options.json:
        console.remark(_NONE_YET)


def _keeper(resources: Resources) -> Keeper:
    return Keeper(Catalog(resources.settings.folders), resources.embeddings, resources.progress)


def _each(labels: list[str], steps: list[Callable[[], None]]) -> int:
    """One set's failure does not stop the others. The exit status is 2 only if all failures were wrong input."""
    statuses = []
    for label, step in zip(labels, steps, strict=True):
        try:
            step()
        except BrokenPipeError:
            raise
        except (AssistantError, OSError) as error:
            failure = InputError if isinstance(error, InputError) else AssistantError
            statuses.append(running.report(failure(f"{label}: {error}")))
    return min(statuses, default=0)


def _add(keeper: Keeper, given: dict[str, Any], start: Path, options: Namespace) -> None:
    docs_set, secret = checking.checked(given, start)
    _tell(keeper, docs_set, keeper.add(docs_set, secret, replace=options.replace), options.json)
    if secret:
        part = "query, which may hold a token," if secret.query else "login"
        way = _KEEPING_ACCESS[_kind(docs_set)]
        notice(f"The URL's {part} was used this once, and is not stored. If refreshes need it, {way}.")


def _tell(keeper: Keeper, docs_set: DocsSet, ready: Ready, as_json: bool) -> None:
    record, report = _described(keeper.catalog, docs_set), ready.report
    lines = [
        f"{_OUTCOMES[ready.outcome].format(docs_set.name)}: {counted(report.pages, 'page')}, "
        f"{counted(report.passages, 'passage')}."
    ]
    if record["kind"] == "git" and ready.outcome != "unchanged" and not docs_set.path:
        taken = "the whole repository" if record["docs_folder"] == "." else f"the folder {record['docs_folder']}"
        lines.append(f"Took {taken}. --path names another.")
    if ready.versions:
        lacking = docs_set.tags and len(record["fetched_versions"]) < len(ready.versions)
        lines.append(f"Versions: {_span(ready.versions)}." + (" Each is fetched when first needed." if lacking else ""))
    skipped = [f"Skipped {page}: {reason}." for page, reason in report.skipped.items()]
    lines += [*record["remarks"], *skipped[:_MOST_SHOWN]]
    if len(skipped) > _MOST_SHOWN:
        lines.append(f"Skipped {len(skipped) - _MOST_SHOWN:,} more, which `docs-assistant index` lists.")
    if report.unread:
        kinds = listed([f"{number:,} {extension}" for extension, number in report.unread.items()])
        lines.append(f"Not read, for their format: {kinds}.")
    counts = {"pages": report.pages, "passages": report.passages, "skipped": report.skipped, "unread": report.unread}
    console.result(as_json, record | {"outcome": ready.outcome, "versions": ready.versions} | counts, "\n".join(lines))
    if keeper.embeddings.problem and keeper.embeddings.name.lower() != OFF:
        notice_once(f"Indexed by keyword only, since {keeper.embeddings.problem}.")


def _described(catalog: Catalog, docs_set: DocsSet) -> dict[str, Any]:
    copy = catalog.copy_of(docs_set)
    editions = () if docs_set.is_folder else catalog.cache_of(docs_set).read().fetched.editions
    releases = [each for each in editions if each.version != UNRELEASED]
    return docs_set.model_dump() | {
        "kind": _kind(docs_set),
        "docs_folder": (releases[-1].path or ".") if releases and _kind(docs_set) == "git" else None,
        "versions": copy.versions,
        "fetched_versions": [each.version for each in copy.snapshots if each.version],
        "checked_at": stamp(copy.checked_at) if copy.checked_at else None,
        "trouble": copy.trouble,
        "remarks": [*copy.remarks, *(f"No docs for {version}. {why}" for version, why in copy.unavailable.items())],
    }


def _told_apart(catalog: Catalog, docs_set: DocsSet, resources: Resources, patience: Patience) -> dict[str, Any]:
    """The versions that the pages themselves name, or else why they cannot be read."""
    try:
        with closing(library_of(catalog, docs_set, resources.embeddings)) as library:
            library.refresh(patience=patience)
            return {"versions": library.versions.known}
    except AssistantError as error:
        return {"trouble": str(error)}


def _kind(docs_set: DocsSet) -> str:
    return sources.kind_of(docs_set.location, has_git_options=bool(docs_set.path or docs_set.ref or docs_set.tags))


def _span(versions: tuple[str, ...]) -> str:
    if len(versions) <= _MOST_SHOWN:
        return ", ".join(versions)
    return f"{versions[0]} … {', '.join(versions[-2:])} ({len(versions):,} in all)"
