"""A questions file: what to ask the docs, and what a right answer holds."""

import json
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from docs_assistant.errors import InputError
from docs_assistant.records.outside import OneOrMore, Text, first_problem
from docs_assistant.text.strings import decode

_SHAPE = 'Write it as {"questions": [{"question": …, "pages": […], "answer_contains": […]}], "unanswerable": […]}.'


class LabelledQuestion(BaseModel, frozen=True, coerce_numbers_to_str=True):
    question: Text
    pages: OneOrMore[str]
    """Empty for a question that the docs do not answer."""
    answer_contains: OneOrMore[str] = Field(default_factory=list)
    version: str | None = None
    is_off_topic: bool = False

    def is_answered_by(self, text: str) -> bool:
        squeezed = " ".join(text.split())
        return any(" ".join(expected.split()) in squeezed for expected in self.answer_contains)


class _File(BaseModel):
    questions: list[LabelledQuestion]
    unanswerable: OneOrMore[Text] = Field(default_factory=list)
    off_topic: OneOrMore[Text] = Field(default_factory=list)


def read(path: Path) -> list[LabelledQuestion]:
    """The unanswerable ones come last, and of them those that are off the topic."""
    try:
        file = _File.model_validate(json.loads(decode(path.read_bytes()), parse_float=str))  # version 1.10 is not 1.1
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Give the path of a questions file.") from error
    except (ValueError, RecursionError) as error:
        problem = first_problem(error) if isinstance(error, ValidationError) else f"it is not JSON ({error})"
        raise InputError(f"{path} is not a questions file: {problem}. {_SHAPE}") from error
    questions = file.questions + [LabelledQuestion(question=text, pages=[]) for text in file.unanswerable]
    questions += [LabelledQuestion(question=text, pages=[], is_off_topic=True) for text in file.off_topic]
    if not questions:
        raise InputError(f"{path} has no questions. {_SHAPE}")
    return questions
