"""How much a deletion or a copy touched."""

from dataclasses import dataclass


@dataclass
class Counts:
    sessions: int = 0
    facts: int = 0
    messages: int = 0
    notes: int = 0
    events: int = 0
    answers: int = 0
    shared_notes: int = 0

    def only(self, *kinds: str) -> dict[str, int]:
        return {kind: getattr(self, kind) for kind in kinds}
