"""Getting outside text into a state that every database, prompt and terminal accepts."""

import hashlib
import re
from datetime import datetime

from docs_assistant.errors import InputError

MAX_ID_CHARS = 128  # the width of ADK's key columns
MAX_MESSAGE_BYTES = 8 * 2**20

_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPE_SEQUENCE = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]{0,64}[ -/]{0,8}[@-~]"  # colours and cursor movement
    r"|\x1b[\]PX^_][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)"  # titles, links, the clipboard
)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]")


def decode(data: bytes) -> str:
    """The text of a file, however it was saved, with plain line ends. What is no text gets replacement characters."""
    from chardet import EncodingEra, detect  # charset-normalizer takes some valid UTF-8 pages for other encodings

    found = detect(data, encoding_era=EncodingEra.MODERN_WEB, prefer_superset=True, max_bytes=len(data) + 1)
    text = data.decode(found["encoding"] or "utf-8", "replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def repair(text: str) -> str:
    """Replace broken characters, and drop control characters and terminal escape sequences."""
    text = _SURROGATE.sub("\ufffd", text).replace("\r\n", "\n").replace("\r", "\n")
    return _CONTROL.sub("", _ESCAPE_SEQUENCE.sub("", text))


def checked_message(text: str, what: str = "question") -> str:
    """A user's message, repaired; an empty or oversized one is refused."""
    if len(text) > MAX_MESSAGE_BYTES:  # not its bytes: a log within the limit may have grown by being decoded
        raise InputError(f"The {what} is over the limit of {MAX_MESSAGE_BYTES >> 20} MiB. Send the part that matters.")
    text = repair(text).strip()
    if not text:
        raise InputError(f"The {what} is empty. Give it some text.")
    return text


def checked_id(value: str, what: str) -> str:
    if not value.strip() or value != value.strip() or len(value) > MAX_ID_CHARS or not value.isprintable():
        raise InputError(
            f"{value[:40]!a} is not a valid {what} id. "
            f"Use 1 to {MAX_ID_CHARS} printable characters, with no space at either end."
        )
    return value


def one_line(text: str, limit: int = 200) -> str:
    line = " ".join(text[: limit * 8].split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def clip(text: str, limit: int) -> str:
    """At most about `limit` characters: the start and, since logs fail at the end, more of the end."""
    if len(text) <= limit:
        return text
    head = limit // 3
    return f"{text[:head]}\n[… {len(text) - limit:,} characters left out …]\n{text[head - limit :]}"


def fence_for(code: str) -> str:
    """Backticks that nothing in the code can close."""
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])


def digest(*parts: str, length: int = 16) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:length]


def identifier(name: str) -> str:
    """Lower case, with `_` for anything but letters and digits: fit for state keys and tool names."""
    return re.sub(r"[^a-z0-9]", "_", name.lower())


def stamp(at: float) -> str:
    """A time as JSON lines give it: local, with its offset."""
    return datetime.fromtimestamp(at).astimezone().isoformat(timespec="seconds")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: list[str] | tuple[str, ...], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def day(at: float) -> str:
    """The user's local date."""
    return stamp(at)[:10]
