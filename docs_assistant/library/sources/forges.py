"""The addresses of GitHub, GitLab, Gitea and Bitbucket: telling them from sites, and linking to files there."""

import re
from urllib.parse import quote, unquote, urlsplit

SCP_LIKE = re.compile(r"(?:\w[\w.+-]*@)?(?P<host>\w[\w.-]*):(?P<path>[\w~/.][^@:?]*)")

_KINDS = {
    **{name: name for name in ("github", "gitlab", "bitbucket", "gitea")},
    **dict.fromkeys(("codeberg", "forgejo"), "gitea"),
}
_FILES_UNDER = {"github": "blob", "gitlab": "-/blob", "bitbucket": "src", "gitea": "src/{ref_kind}"}
_REPOSITORY = r"(/[^/]+/[^/]+)"
_BROWSING = {
    "gitlab": re.compile(r"(/.+?)/-/tree/(.+)"),
    "gitea": re.compile(rf"{_REPOSITORY}/src/(?:branch|tag|commit)/(.+)"),
    "github": re.compile(rf"{_REPOSITORY}/tree/(.+)"),
    "bitbucket": re.compile(rf"{_REPOSITORY}/src/(.+)"),
}
_TOLD_BY_PATH = ("gitlab", "gitea")
"""No site's addresses look like theirs, so any host may have them."""


def is_repository(location: str) -> bool:
    """Whether the address alone says so."""
    if not location.startswith(("http://", "https://")):
        return True
    host, path = _host_and_path(location)
    is_git_host = bool(_kind(location)) or host.startswith("git.") or "/_git/" in path  # Azure DevOps
    return path.endswith(".git") or (is_git_host and path.count("/") >= 2)


def split_browsing(location: str) -> tuple[str, str]:
    """`…/org/repo/tree/main/docs` gives the repository, and `main/docs`. Only the server knows where the ref ends."""
    pattern = _BROWSING.get(_kind(location)) if location.startswith(("http://", "https://")) else None
    if not (match := pattern and pattern.fullmatch(_host_and_path(location)[1])):
        return location, ""
    parts = urlsplit(location)
    return f"{parts.scheme}://{parts.netloc}{match[1]}", unquote(match[2])


def files_address(location: str, ref_kind: str, ref: str, path: str) -> str:
    """Where a folder's files are shown, or empty. `ref_kind` is `branch`, `tag` or `commit`."""
    if not (kind := _kind(location)):
        return ""
    repository = split_browsing(location)[0]
    host, project = _host_and_path(repository)
    parts = urlsplit(repository)
    origin = f"{parts.scheme}://{parts.netloc}" if parts.scheme in ("http", "https") else f"https://{host}"
    under = _FILES_UNDER[kind].format(ref_kind=ref_kind)
    return f"{origin}{project.removesuffix('.git')}/{under}/{quote(ref)}/{quote(path)}".rstrip("/")


def _kind(location: str) -> str:
    host, path = _host_and_path(location)
    if not host or host.endswith((".github.io", ".gitlab.io")):
        return ""
    by_path = next((kind for kind in _TOLD_BY_PATH if _BROWSING[kind].fullmatch(path)), "")
    return _KINDS.get(host.removeprefix("www.").partition(".")[0], by_path)


def _host_and_path(location: str) -> tuple[str, str]:
    if "://" not in location and (match := SCP_LIKE.fullmatch(location)):
        return match["host"].lower(), "/" + match["path"].strip("/")
    parts = urlsplit(location)
    return parts.hostname or "", parts.path.rstrip("/")
