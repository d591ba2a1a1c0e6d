"""The step from one version to a later one, and which releases it takes in."""

import re
from dataclasses import dataclass
from functools import cached_property

from docs_assistant.text.version_numbers import NUMBER, is_before

_NUMBER = rf"({NUMBER})(?![.-]?\d)"


@dataclass(frozen=True)
class Step:
    product: str
    old: str
    new: str

    def holds(self, release: str) -> bool:
        """Whether upgrading brings that release in: 2.0 to 3.0 holds 2.1 and 3.0, but neither 2.0.1 nor 3.1."""
        return is_before(self.old, release) and not is_before(self.new, release)

    def leaves(self, version: str) -> bool:
        """Whether upgrading leaves that version behind: 2.4 to 4.0 leaves 2 and 3."""
        return not is_before(version, self.old) and is_before(version, self.new)

    @cached_property
    def version(self) -> str:
        """A pattern for "2.1", "v2" or "acme version 2.1", whose one group is the number."""
        return rf"`*(?:{re.escape(self.product)}`*[ @-])?(?:version |release )?`*v?{_NUMBER}`*"
