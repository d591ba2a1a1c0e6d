"""The settings of one command: a flag wins over the environment, which wins over `.env`."""

import getpass
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from docs_assistant import env_file
from docs_assistant.errors import InputError
from docs_assistant.folders import BUNDLED_PAGES, CHECKOUT, Folders
from docs_assistant.text.strings import checked_id

BUILTIN = "builtin"
DEFAULT_GEMINI = "gemini-3.5-flash"
DEFAULT_EMBEDDINGS = "ibm-granite/granite-embedding-small-english-r2"
GEMINI_KEYS = ("GOOGLE_API_KEY", "GEMINI_API_KEY")
FORK, SPAWN = "fork", "spawn"
LAB_DB = "learner-sessions.db"
ROLE = "the database role"
"""The origin of the user in a team's database."""

_PREFIX = "DOCS_ASSISTANT_"
_NO = ("0", "false", "no", "off")

# Read by libraries as they are imported.
QUIET_LIBRARIES = {
    "ADK_DISABLE_LOAD_DOTENV": "1",  # ADK would read a .env from every folder above the agent
    "LITELLM_MODE": "PRODUCTION",  # and LiteLLM from the working folder
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",  # otherwise fetched at import
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "TOKENIZERS_PARALLELISM": "false",
    "OPENBLAS_NUM_THREADS": "1",
}


@dataclass(frozen=True)
class Settings:
    user: str
    db: str
    pages: Path
    docs: tuple[str, ...] | None
    """The added sets to use: empty for all, and None for `pages` alone. That is also used where none is added."""
    model: str
    embeddings: str
    warm: bool
    warm_mode: str
    """How the warm server gets its spare processes: `FORK` or `SPAWN`."""
    timeout: float
    folders: Folders
    origins: Mapping[str, str] = field(default_factory=dict)
    """Where each setting, and each variable taken from a `.env`, came from."""

    @property
    def names_user(self) -> bool:
        """Whether someone chose `user`, as opposed to its being the login name or the role."""
        return self.origins.get("user", "default") not in ("default", ROLE)

    def with_pages(self, folder: Path) -> "Settings":
        return replace(self, pages=folder, docs=None)


def quiet_libraries() -> None:
    for name, value in QUIET_LIBRARIES.items():
        os.environ.setdefault(name, value)


def env_files(folders: Folders) -> list[Path]:
    """The only `.env` files that are read, strongest first. Never one of the working or docs folder."""
    return [*([CHECKOUT / ".env"] if CHECKOUT else []), folders.config / ".env"]


def load(flags: object = None, *, lab: bool = False) -> Settings:
    """Read the settings, and export `.env` so that the providers' libraries find their keys.

    `flags` is any object; its `user`, `db`, `pages`, `docs` and `model` count where it has them.
    """
    quiet_libraries()
    folders = Folders.of(os.environ)
    written: dict[str, tuple[str, Path]] = {}
    for path in env_files(folders):
        written = {name: (value, path) for name, value in env_file.read(path).items()} | written
        if _PREFIX + "HOME" in written and not os.environ.get(_PREFIX + "HOME"):
            folders = Folders.of({_PREFIX + "HOME": _beside(*written[_PREFIX + "HOME"])})
    origins = {}
    for name, (value, path) in written.items():
        if not name.startswith(_PREFIX) and os.environ.get(name, "") in ("", value):
            os.environ[name], origins[name] = value, str(path)

    def choose(name: str, default: str, *, is_path: bool = False) -> str:
        variable = _PREFIX + name.upper()
        if (flag := getattr(flags, name, None)) is not None:
            origins[name], value = f"--{name}", str(flag)
            if not value.strip() and name != "user":
                raise InputError(f"--{name} is empty. Give it a value, or leave it out.")
        elif value := os.environ.get(variable, ""):
            origins[name] = variable
        elif variable in written:
            value, path = written[variable]
            origins[name], value = str(path), _beside(value, path) if is_path else value
        else:
            origins[name], value = "default", default
        return value

    has_own_key = any(name in written for name in GEMINI_KEYS)
    is_linux = sys.platform == "linux"  # elsewhere forking is unsafe, and the warm server has never been run
    warm = choose("warm", str(is_linux and os.environ.get("CI", "").lower() in ("", *_NO))).lower()
    model = choose("model", DEFAULT_GEMINI if has_own_key else BUILTIN).strip()
    pages = Path(os.path.expanduser(choose("pages", str(BUNDLED_PAGES), is_path=True)))
    docs = tuple(getattr(flags, "docs", None) or ())
    origins["docs"] = "--docs" if docs else "default"
    return Settings(
        user=checked_id(choose("user", _login_name()), "user"),
        db=choose("db", LAB_DB if lab else str(folders.database), is_path=True),
        pages=pages,
        docs=docs if docs or (not lab and origins["pages"] == "default") else None,
        model=model,
        embeddings=choose("embeddings", DEFAULT_EMBEDDINGS),
        warm=warm not in _NO,
        warm_mode=FORK if is_linux and warm != SPAWN else SPAWN,
        timeout=_seconds(choose("timeout", str(usual_timeout(model)))),
        folders=folders,
        origins=origins,
    )


def usual_timeout(model: str) -> int:
    """Any of LiteLLM's may run on a laptop, where reading a request can take minutes."""
    return 600 if "/" in model else 120


def _beside(value: str, file: Path) -> str:
    """A relative path in a `.env` starts from that file, not from wherever the command runs."""
    return value if "://" in value else str(file.parent / os.path.expanduser(value))


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return f"uid{os.getuid()}"


def _seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or float(text) <= 0:
        raise InputError(f"DOCS_ASSISTANT_TIMEOUT is {text!r}. Set it to a number of seconds, such as 120.")
    return float(text)
