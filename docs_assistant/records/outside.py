"""What the pydantic models of users' files share."""

from typing import Annotated, TypeVar

from pydantic import BeforeValidator, StringConstraints, ValidationError

T = TypeVar("T")

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
OneOrMore = Annotated[list[T], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]
"""A list, of which a single item may be written alone."""


def first_problem(error: ValidationError) -> str:
    """Such as "questions[2].pages is missing". It never repeats the value, which may be long or a secret."""
    problem = error.errors()[0]
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in problem["loc"]).lstrip(".")
    if problem["type"] == "missing":
        return f"{place} is missing"
    if problem["type"] == "model_type":  # pydantic would name our class
        return f"{place or 'it'} is not an object"
    return f"{place or 'it'} is not valid ({problem['msg'][0].lower()}{problem['msg'][1:]})"
