"""Which of a commit's files go into a snapshot, and writing them there."""

import posixpath
from pathlib import Path, PurePosixPath

from docs_assistant.errors import InputError
from docs_assistant.library.sources.docs_folder import SETTINGS, is_within
from docs_assistant.library.sources.drafts import MEDIA
from docs_assistant.library.sources.git_remote import File, Remote
from docs_assistant.text.strings import counted

MAX_FILE_BYTES = 32 * 2**20
MAX_BYTES = 2**30
MAX_FILES = 200_000

_LINKS_IN_A_ROW = 4
_LFS_POINTER = b"version https://git-lfs."


def with_links_followed(files: dict[str, File], remote: Remote, folder: str) -> dict[str, File]:
    """Each link in or above a folder gives way to what it leads to in the same commit. No link reaches the disk."""
    links = {
        path: file
        for path, file in files.items()
        if file.is_link and (is_within(path, folder) or is_within(folder, posixpath.dirname(path)))
    }
    targets = {
        path: posixpath.normpath(posixpath.join(posixpath.dirname(path), text))
        for path, text in remote.texts(links, 4096).items()
    }
    plain = {path: file for path, file in files.items() if not file.is_link}
    followed = dict(plain)
    for path, target in targets.items():
        for _ in range(_LINKS_IN_A_ROW):
            target = targets.get(target, target)
        if target in plain:
            followed[path] = plain[target]
        elif not is_within(target, folder) and not is_within(path, target):  # else it is read under its own name
            followed |= {path + each[len(target) :]: file for each, file in plain.items() if is_within(each, target)}
        if len(followed) > len(plain) + MAX_FILES:
            break
    return followed


def chosen(files: dict[str, File], folder: str) -> dict[str, str]:
    """The object of each file of the docs folder, and of the generator's settings above it."""
    above = [f"{each}/".removeprefix("./") for each in PurePosixPath(folder).parents]
    above += [f"{each}website/" for each in above[:1]]  # Docusaurus often stands beside the docs

    def is_kept(path: str) -> bool:
        if is_within(path, folder):
            return not path.lower().endswith(MEDIA) and "node_modules/" not in path
        return any(path.startswith(each) and SETTINGS.fullmatch(path, len(each)) for each in above)

    return {path: files[path].object_id for path in sorted(files) if is_kept(path)}


def write(objects: dict[str, str], remote: Remote, draft: Path) -> tuple[str, ...]:
    """Returns remarks on what was left out."""
    sizes = remote.sizes(objects.values())
    small = {path: each for path, each in objects.items() if sizes[each] <= MAX_FILE_BYTES}
    if len(small) > MAX_FILES or sum(sizes[each] for each in small.values()) > MAX_BYTES:
        raise InputError(
            f"The docs folder is over the limit of {MAX_FILES:,} files or {MAX_BYTES >> 20:,} MiB. "
            "Name a part of it with --path."
        )
    in_lfs = 0
    for path, data in zip(small, remote.contents(list(small.values())), strict=True):
        if data.startswith(_LFS_POINTER):
            in_lfs += 1
        else:
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(data)
    left_out = {f"over the limit of {MAX_FILE_BYTES >> 20} MiB": len(objects) - len(small), "kept in Git LFS": in_lfs}
    return tuple(f"Left out {counted(number, 'file')} {why}." for why, number in left_out.items() if number)
