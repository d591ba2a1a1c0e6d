"""Where a command finds its server, and how each knows the other. Every command imports this, so it stays light."""

import _socket
import os
import resource
import sys
import zlib

# Variables that Python or a library reads while starting. Commands that differ in one get different servers.
_STARTUP_PREFIXES = (
    "PYTHON",
    "LC_",
    "LD_",
    "HF_",
    "SSL_",
    "LITELLM_",
    "OTEL_",
    "ADK_",
    "ORT_",
    "OPENBLAS_",
    "TOKENIZERS_",
)
_STARTUP_NAMES = (
    "LANG",
    "HOME",
    "XDG_CONFIG_HOME",
    "XDG_CACHE_HOME",
    "DOCS_ASSISTANT_HOME",
    "DOCS_ASSISTANT_EMBEDDINGS",
)
_SECRET_ENDINGS = ("KEY", "TOKEN", "SECRET", "PASSWORD", "HEADERS")
_NO = ("0", "false", "no", "off")

LIMITS = (resource.RLIMIT_FSIZE, resource.RLIMIT_NOFILE, resource.RLIMIT_AS, resource.RLIMIT_CPU, resource.RLIMIT_CORE)
SOURCE = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


def is_switched_off(environment: dict[str, str]) -> bool:
    return environment.get("DOCS_ASSISTANT_WARM", "").lower() in _NO


def startup_variables(environment: dict[str, str]) -> dict[str, str]:
    return {
        name: value
        for name, value in sorted(environment.items())
        if (name in _STARTUP_NAMES or name.startswith(_STARTUP_PREFIXES)) and not name.endswith(_SECRET_ENDINGS)
    }


def folder(environment: dict[str, str]) -> str:
    if home := environment.get("DOCS_ASSISTANT_HOME"):
        return os.path.abspath(os.path.join(os.path.expanduser(home), "run"))
    runtime = environment.get("XDG_RUNTIME_DIR")
    return os.path.join(runtime, "docs-assistant") if runtime else f"/tmp/docs-assistant-{os.getuid()}"


def name(environment: dict[str, str]) -> str:
    """A client reads no `.env`. Where that decides, it finds the server of a command that had the same variables."""
    wish = environment.get("DOCS_ASSISTANT_WARM", "").lower() or environment.get("CI", "").lower() in ("", *_NO)
    unchangeable = [os.getpriority(os.PRIO_PROCESS, 0), *(resource.getrlimit(each)[1] for each in LIMITS)]
    process = sys.prefix, sys.version, SOURCE, os.getgid(), os.getgroups(), unchangeable
    identity = ascii((process, wish, startup_variables(environment)))
    return f"{zlib.crc32(identity.encode()):08x}{zlib.adler32(identity.encode()):08x}"


def open_private(path: str) -> int:
    """A descriptor for the folder, if it is this user's alone."""
    descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    status = os.fstat(descriptor)
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        os.close(descriptor)
        raise PermissionError(f"{path} is not private")
    return descriptor


def is_own_user(connection: _socket.socket) -> bool:
    """The user id is the second number both of Linux's `ucred`, and of the `xucred` of macOS and FreeBSD."""
    if (local_option := getattr(_socket, "LOCAL_PEERCRED", None)) is not None:
        level, option = 0, local_option  # SOL_LOCAL, which Python does not name
    elif sys.platform == "linux":
        level, option = _socket.SOL_SOCKET, _socket.SO_PEERCRED
    else:
        return False
    return int.from_bytes(connection.getsockopt(level, option, 128)[4:8], sys.byteorder) == os.getuid()
