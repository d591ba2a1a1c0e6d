"""A repository on a server: its refs, one commit's list of files, and only those files' contents that are asked for.

Nothing is checked out, so no hook, filter, submodule or LFS download ever runs, and no link is made.
"""

import re
import tempfile
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from docs_assistant.errors import AssistantError, InputError
from docs_assistant.library.sources.git_command import Git

_COMMIT = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")
_FETCH = ("fetch", "--quiet", "--no-tags")


class Ref(NamedTuple):
    kind: str
    """`branch`, `tag` or `commit`."""
    name: str
    object_id: str
    remote_name: str
    """What to ask the server for."""


class File(NamedTuple):
    object_id: str
    is_link: bool


class Remote:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._is_partial = True

    @cached_property
    def _listed(self) -> str:
        return self._git.run("ls-remote", "--symref", "--", self._git.url, "HEAD", "refs/heads/*", "refs/tags/*")

    def refs(self, kind: str) -> dict[str, Ref]:
        prefix = "refs/tags/" if kind == "tag" else "refs/heads/"
        found = re.findall(rf"^(\w+)\t{prefix}([^\s^]+)$", self._listed, re.MULTILINE)
        return {name: Ref(kind, name, object_id, prefix + name) for object_id, name in found}

    def find(self, name: str) -> Ref | None:
        if _COMMIT.fullmatch(name):
            return Ref("commit", name, name, name)
        if name == "HEAD":
            return self.default_branch()
        plain = re.sub("^refs/(heads|tags)/", "", name)
        return self.refs("branch").get(plain) or self.refs("tag").get(plain)

    def default_branch(self) -> Ref:
        branches = self.refs("branch")
        named = re.findall(r"^ref: refs/heads/(\S+)\tHEAD$", self._listed, re.MULTILINE)
        if name := next((each for each in named if each in branches), None):
            return branches[name]
        if head := re.search(r"^(\w+)\tHEAD$", self._listed, re.MULTILINE):
            return Ref("commit", head[1], head[1], "HEAD")
        if not branches:
            raise InputError(f"{self._git.url} has no branch. Push the docs to it first, or name a tag with --ref.")
        return branches.get("main") or branches.get("master") or next(iter(branches.values()))

    def files(self, ref: Ref) -> dict[str, File]:
        """By path. One that could lead out of a folder is left out: git itself would refuse to check it out."""
        self._fetch_commit(ref)
        listing = self._git.run("ls-tree", "-r", "-z", "refs/fetched")
        return {
            path: File(object_id, mode == "120000")
            for mode, object_id, path in re.findall(r"(?:^|(?<=\0))(\d+) blob (\w+)\t([^\0]*)\0", listing)
            if not {"", ".", "..", ".git"} & set(path.lower().split("/")) and path.isprintable()
        }

    def sizes(self, object_ids: Iterable[str]) -> dict[str, int]:
        """Those that are not here yet are fetched, in one go."""
        wanted = set(object_ids)
        if wanted and self._is_partial and (missing := wanted - self._sizes_here().keys()):
            fetch = ("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, "--filter=blob:none", "--stdin", "origin")
            self._git.run(*fetch, given="\n".join(missing) + "\n")
        sizes = self._sizes_here()
        if not wanted <= sizes.keys():
            raise AssistantError(f"{self._git.url} did not send all its files. Try again.")
        return {each: sizes[each] for each in wanted}

    def contents(self, object_ids: list[str]) -> Iterator[bytes]:
        """In that order, one at a time."""
        with tempfile.TemporaryFile(dir=self._git.folder) as batch:
            self._git.run("cat-file", "--batch", given="".join(f"{each}\n" for each in object_ids), into=batch)
            batch.seek(0)
            for _ in object_ids:
                yield batch.read(int(batch.readline().split()[-1]) + 1)[:-1]

    def texts(self, files: dict[str, File], most_bytes: int) -> dict[str, str]:
        """Of those that are small enough, by path."""
        sizes = self.sizes(each.object_id for each in files.values())
        small = {path: each.object_id for path, each in files.items() if sizes[each.object_id] <= most_bytes}
        contents = self.contents(list(small.values()))
        return {path: data.decode("utf-8-sig", "replace") for path, data in zip(small, contents, strict=True)}

    def _sizes_here(self) -> dict[str, int]:
        listing = self._git.run("cat-file", "--batch-all-objects", "--unordered", "--batch-check")
        return {object_id: int(size) for object_id, _, size in map(str.split, listing.splitlines())}

    def _fetch_commit(self, ref: Ref) -> None:
        if not (settings := self._git.folder / "config").exists():
            hashing = "sha256" if len(ref.object_id) == 64 else "sha1"
            self._git.run("init", "--quiet", "--bare", "--template=", f"--object-format={hashing}")
            self._git.run("config", "--", "remote.origin.url", self._git.url)
        part = ("--depth=1", "--filter=blob:none") if self._is_partial else ()
        try:
            self._git.run(*_FETCH, *part, "origin", f"+{ref.remote_name}:refs/fetched")
        except AssistantError as error:
            if not self._is_partial or "does not support shallow" not in str(error):
                raise
            # A plain web server can only give the whole repository. The settings now mark ours as partial, and with
            # those git would start fetch within fetch, without end.
            settings.unlink()
            self._is_partial = False
            self._fetch_commit(ref)
