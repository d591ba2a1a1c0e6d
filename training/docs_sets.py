"""Docs folders with labelled questions: those of a data folder, and ours in `training/sets`."""

from dataclasses import dataclass
from pathlib import Path

from docs_assistant.evaluation import questions
from docs_assistant.evaluation.questions import LabelledQuestion

OWN = Path(__file__).with_name("sets")


@dataclass(frozen=True)
class DocsSet:
    name: str
    pages: Path
    given: list[LabelledQuestion]
    """The questions that come with a folder from outside."""
    own: list[LabelledQuestion]

    @property
    def questions(self) -> list[LabelledQuestion]:
        return self.given + self.own


def load(folders: list[Path]) -> list[DocsSet]:
    """Each folder holds pages/ and questions.json. Our questions on a folder of the same name are added to its own."""
    outside = [DocsSet(each.name, each / "pages", read(each), _own(each.name)) for each in sorted(folders)]
    return outside + [
        DocsSet(each.parent.name, each, [], _own(each.parent.name)) for each in sorted(OWN.glob("*/pages"))
    ]


def read(folder: Path) -> list[LabelledQuestion]:
    """In a file that does not set them apart, the second half of the unanswerable questions is off the topic."""
    found = questions.read(folder / "questions.json")
    if any(each.is_off_topic for each in found):
        return found
    near_end = len(found) - sum(not each.pages for each in found) // 2
    return found[:near_end] + [each.model_copy(update={"is_off_topic": True}) for each in found[near_end:]]


def _own(name: str) -> list[LabelledQuestion]:
    return read(OWN / name) if (OWN / name).is_dir() else []
