"""Docs in a git repository: one branch, or the releases that its tags name."""

from docs_assistant.errors import InputError
from docs_assistant.library.sources import docs_folder, drafts, forges, git_files, tags
from docs_assistant.library.sources.git_command import Git
from docs_assistant.library.sources.git_remote import File, Ref, Remote
from docs_assistant.library.sources.records import Edition, Fetched, Order
from docs_assistant.text.strings import digest, listed

UNRELEASED = "next"
_MOST_SETTINGS_BYTES = 2**20


def fetch(order: Order) -> Fetched:
    url, browsed = forges.split_browsing(order.location)
    with drafts.draft_in(order.snapshots) as scratch:
        remote = Remote(Git(scratch, url, order.credentials, order.may_prompt))
        browsed_ref, browsed_path = _ref_and_path(remote, browsed)
        path = order.path or browsed_path
        if order.tags:
            return _releases(order, remote, path)
        ref = _named(remote, order.ref) if order.ref else browsed_ref or remote.default_branch()
        return Fetched(editions=(_edition(order, remote, ref, path),))


def _releases(order: Order, remote: Remote, path: str) -> Fetched:
    """An older release without docs is noted, and stops nothing."""
    every = remote.refs("tag")
    refs = {version: every[tag] for version, tag in tags.releases(every, order.tags).items()}
    if not refs:
        there = f"Its tags include {listed(list(every)[-4:])}" if every else "It has no tags: leave --tags out"
        raise InputError(f"No tag of {order.location} matches {order.tags!r} and has a number in it. {there}.")
    needed = [list(refs)[-1]]
    here = {each.version for each in order.previous.editions}
    last_newest = [each for each in list(refs)[:-1] if each in here][-1:]  # most users are on it when a new one comes
    if order.ref:
        refs[UNRELEASED] = _named(remote, order.ref)
        needed.append(UNRELEASED)
    editions, unavailable = [], {}
    for version, ref in refs.items():
        if version in needed:
            editions.append(_edition(order, remote, ref, path, version))
        elif version in order.wanted or version in last_newest:
            try:
                editions.append(_edition(order, remote, ref, path, version, may_have_moved=True))
            except InputError as error:
                unavailable[version] = str(error)
    return Fetched(editions=tuple(editions), versions=tuple(refs), unavailable=unavailable)


def _edition(
    order: Order, remote: Remote, ref: Ref, path: str, version: str = "", *, may_have_moved: bool = False
) -> Edition:
    if same := [each for each in order.previous.editions if (each.version, each.revision) == (version, ref.object_id)]:
        return same[0]
    label = f"Fetching {ref.name}"
    order.progress(label, 0, 2)
    files, folder = _with_docs_folder(remote, ref, path, one_version=bool(version), may_have_moved=may_have_moved)
    objects = git_files.chosen(files, folder)
    name = digest(version, folder, *(part for item in objects.items() for part in item))
    order.progress(label, 1, 2)
    with drafts.draft_in(order.snapshots) as draft:
        remarks = git_files.write(objects, remote, draft)
        if not drafts.has_pages(draft / folder):
            raise InputError(f"{folder or 'The repository'} holds no pages in {ref.name}. Name a folder with --path.")
        drafts.publish(draft, name, folder)
    order.progress(label, 2, 2)
    forge = forges.files_address(order.location, ref.kind, ref.name, folder)
    return Edition(folder_name=name, path=folder, version=version, forge=forge, revision=ref.object_id, remarks=remarks)


def _with_docs_folder(
    remote: Remote, ref: Ref, path: str, *, one_version: bool, may_have_moved: bool
) -> tuple[dict[str, File], str]:
    """The commit's files, and the folder to take. `path` is empty if it is to be found, and `.` for the root."""
    files = remote.files(ref)
    if path:
        folder = "" if path == "." else path
        followed = git_files.with_links_followed(files, remote, folder)
        if any(docs_folder.is_within(each, folder) for each in followed):
            return followed, folder
        if not may_have_moved:
            raise InputError(f"The repository has no folder {path} in {ref.name}. Correct --path, or leave it out.")

    def read(paths: list[str]) -> dict[str, str]:
        return remote.texts({each: files[each] for each in paths}, _MOST_SETTINGS_BYTES)

    folder = docs_folder.find([each for each in files if not files[each].is_link], read, one_version=one_version)
    return git_files.with_links_followed(files, remote, folder), folder


def _named(remote: Remote, name: str) -> Ref:
    if not (ref := remote.find(name)):
        raise InputError(f"The repository has no branch or tag {name!r}. Name one, or a commit by its full id.")
    return ref


def _ref_and_path(remote: Remote, browsed: str) -> tuple[Ref | None, str]:
    """Of `release/1.x/docs`, from an address that was copied out of a browser."""
    if not browsed:
        return None, ""
    parts = browsed.split("/")
    length = next((at for at in range(len(parts), 1, -1) if remote.find("/".join(parts[:at]))), 1)
    return _named(remote, "/".join(parts[:length])), "/".join(parts[length:])
