"""What an Ollama server says of its models. These calls block."""

import os
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from docs_assistant.errors import ModelError
from docs_assistant.providers import naming
from docs_assistant.providers.fetching import fetch
from docs_assistant.providers.traits import USUAL_CONTEXT, Traits
from docs_assistant.text.masking import mask

_Reply = TypeVar("_Reply", bound=BaseModel)


class Listed(BaseModel):
    name: str
    remote_host: str = ""
    """Of a cloud model, whose requests the server only passes on."""


class _List(BaseModel):
    models: list[Listed] = []


class Description(BaseModel):
    capabilities: list[str] = ["completion", "tools"]  # old servers do not say
    model_info: dict[str, Any] | None = None
    parameters: str = ""
    remote_host: str = ""

    @property
    def can_chat(self) -> bool:
        return "embedding" not in self.capabilities

    @property
    def traits(self) -> Traits:
        """The server silently lowers a context that the model was not trained for. A Modelfile's own is respected."""
        trained = (self.model_info or {}).get(f"{self._architecture}.context_length") or USUAL_CONTEXT
        chosen = re.search(r"(?m)^num_ctx\s+([1-9]\d*)", self.parameters)
        context = min(int(trained), int(chosen[1]) if chosen else USUAL_CONTEXT)
        return Traits("tools" in self.capabilities, "thinking" in self.capabilities, context)

    @property
    def least_thinking(self) -> bool | str:
        """GPT-OSS ignores `false`, and takes only a level."""
        return "low" if self._architecture.replace("-", "") == "gptoss" else False

    @property
    def _architecture(self) -> str:
        return str((self.model_info or {}).get("general.architecture", ""))


def models() -> list[Listed]:
    """The newest first."""
    return _ask(_List, naming.OLLAMA, "/api/tags").models


def describe(model: str) -> Description:
    return _ask(Description, model, "/api/show", {"model": model.removeprefix(naming.OLLAMA)})


def _ask(shape: type[_Reply], model: str, path: str, body: object = None) -> _Reply:
    key = os.environ.get(naming.key_variable(model))
    try:
        return shape.model_validate_json(fetch(model, path, {"Authorization": f"Bearer {key}"} if key else {}, body))
    except ValidationError as error:
        where = mask(naming.address(model))
        raise ModelError(f"What answers at {where} is not Ollama. Correct OLLAMA_API_BASE.") from error
