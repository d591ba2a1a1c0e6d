"""Whether a chat model can be reached, and where what it is told would go. These calls block."""

import os
from contextlib import suppress
from pathlib import Path

from docs_assistant.errors import ModelError
from docs_assistant.providers import failures, naming, ollama
from docs_assistant.providers.fetching import fetch
from docs_assistant.providers.traits import Traits
from docs_assistant.settings import BUILTIN
from docs_assistant.text.masking import mask

WHAT_IS_SENT = "Questions, recent turns, passages, facts and recalled text"
_NOT_PROBED = "is not probed; ask a question to try it"


def probe(name: str) -> str:
    """Says what was found, or raises with the way out."""
    model = naming.canonical(name)
    if model == BUILTIN:
        return "the built-in model needs none; `docs-assistant setup` adds a chat model"
    if model.startswith(naming.OLLAMA):
        if not (described := ollama.describe(model)).can_chat:
            raise ModelError(f"{model} only makes embeddings. Choose a chat model with `docs-assistant setup`.")
        return "; ".join([f"{model} is available", *limits(described.traits)])
    key = os.environ.get(naming.key_variable(model), "")
    if naming.needs_key(model) and not key:
        raise ModelError(failures.no_credentials(model))
    if naming.is_on_vertex(model):
        login = "an API key" if naming.needs_key(model) else _cloud_login()
        return f"{model}, on Vertex AI with {login}, {_NOT_PROBED}"
    if "/" in model:
        return f"{model} {_NOT_PROBED}"
    fetch(model, f"/v1beta/models/{model}", {"x-goog-api-key": key})
    return f"{model} is available"


def destination(model: str) -> str:
    """Ollama's address does not show a cloud model, so its server is asked."""
    where = naming.address(model)
    if model.startswith(naming.OLLAMA):
        with suppress(ModelError):
            if beyond := ollama.describe(model).remote_host:
                return mask(f"{beyond}, by way of {where}")
    return mask(f"{where}, on this machine" if naming.is_this_machine(where) else where)


def limits(traits: Traits) -> list[str]:
    without_tools = "it cannot call tools, so it answers from the passages that go with each question"
    return [f"a context of {traits.context:,} tokens", *([] if traits.calls_tools else [without_tools])]


def _cloud_login() -> str:
    """Google's own lookup would go on to ask a metadata server, so only its two files are looked for."""
    if named := os.environ.get("GOOGLE_APPLICATION_CREDENTIALS"):
        if not os.path.isfile(named):
            raise ModelError(f"GOOGLE_APPLICATION_CREDENTIALS names {named}, which is no file. Correct or unset it.")
        return "the login in GOOGLE_APPLICATION_CREDENTIALS"
    folder = Path(os.environ.get("CLOUDSDK_CONFIG") or os.path.expanduser("~/.config/gcloud"))
    if (folder / "application_default_credentials.json").is_file():
        return "gcloud's login"
    return "this machine's Google Cloud identity, if it has one (else run `gcloud auth application-default login`)"
