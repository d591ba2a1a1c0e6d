"""A document's attributes, as in `:name: value`, and a block's, as in `[source,sh]`."""

import re
from dataclasses import dataclass, field

from docs_assistant.library.readers.document import UnreadableError

REFERENCE = re.compile(r"(\\)?\{(\w[\w-]*)\}")
_BUILT_IN = (
    dict.fromkeys(("empty", "blank", "zwsp", "wj", "backend-html5", "basebackend-html"), "")
    | {"sp": " ", "nbsp": " ", "plus": "+", "pp": "++", "cpp": "C++", "cxx": "C++", "amp": "&", "lt": "<", "gt": ">"}
    | {"startsb": "[", "endsb": "]", "vbar": "|", "brvbar": "¦", "caret": "^", "asterisk": "*", "tilde": "~"}
    | {"backslash": "\\", "backtick": "`", "two-colons": "::", "two-semicolons": ";;", "deg": "°", "backend": "html5"}
    | {"apos": "'", "quot": '"', "lsquo": "‘", "rsquo": "’", "ldquo": "“", "rdquo": "”"}
)
_MOST_SUBSTITUTED = 2**22  # characters; a few attributes that repeat each other can stand for gigabytes
_LISTED = re.compile(r"""\s*(?:([\w-]+)\s*=\s*)?(?:"([^"]*)"|'([^']*)'|([^,]*))\s*(?:,|$)""")


class Attributes:
    def __init__(self) -> None:
        self.values = dict(_BUILT_IN)
        self._substituted = 0

    def assign(self, name: str, value: str) -> None:
        """A `!` at either end of the name unsets it."""
        if "!" in name:
            self.values.pop(name.strip("!").lower(), None)
        else:
            self.values[name.lower()] = self.substituted(re.sub(r"^pass:[a-z,]*\[(.*)\]$", r"\1", value))

    def substituted(self, text: str) -> str:
        return REFERENCE.sub(self.value_of, text)

    def value_of(self, reference: re.Match[str]) -> str:
        """One that is escaped or unknown stays as it is written."""
        value = reference[0][1:] if reference[1] else self.values.get(reference[2].lower(), reference[0])
        self._substituted += len(value)
        if self._substituted > _MOST_SUBSTITUTED:
            raise UnreadableError("its attributes repeat themselves too much; simplify them")
        return value


@dataclass
class BlockAttributes:
    style: str = ""
    language: str = ""
    anchor: str = ""
    options: set[str] = field(default_factory=set)
    named: dict[str, str] = field(default_factory=dict)

    def add(self, written: str) -> None:
        """`written` is what stands between the brackets of a line above the block."""
        if written.startswith("["):
            self.anchor = written.strip("[]").partition(",")[0]
            return
        for position, entry in enumerate(_LISTED.finditer(written)):
            value = (entry[2] or entry[3] or entry[4] or "").strip()
            if entry[1]:
                self.named[entry[1]] = value
            elif position == 0:
                self._add_shorthand(value)
            elif position == 1:
                self.language = value
        self.anchor = self.named.get("id", self.anchor)
        self.options.update(re.findall(r"\w+", self.named.get("options", self.named.get("opts", ""))))

    def _add_shorthand(self, written: str) -> None:
        """As in `source#id.role%option`."""
        for mark, name in re.findall(r"([#.%]?)([^#.%]+)", written):
            if mark == "#":
                self.anchor = name
            elif mark == "%":
                self.options.add(name)
            elif not mark:
                self.style = name
