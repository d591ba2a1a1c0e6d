"""`setup`."""

import getpass
import os
import sys
from argparse import Namespace
from contextlib import closing

from docs_assistant import onboarding
from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console, running, views
from docs_assistant.errors import AssistantError, InputError
from docs_assistant.providers import choices, naming, probing
from docs_assistant.providers.choices import Choice
from docs_assistant.settings import BUILTIN, Settings, env_files
from docs_assistant.text.masking import mask

_NAME_ONE = "Nothing was changed. Run `docs-assistant setup` in a terminal, or name a model with --model."


def setup(options: Namespace, resources: Resources) -> None:
    """Not async, so that Ctrl-C is heard at a prompt."""
    settings = resources.settings
    question = onboarding.question_for(resources)  # a wrong --pages is refused before anything is asked
    model = naming.canonical(options.model.strip() if options.model else _chosen())
    keys = {} if options.model else _typed_key(settings, model)
    os.environ.update(keys)
    if model != BUILTIN:
        _try(resources, model, question, shows_reply=not options.json)
    path = onboarding.save(settings, model, keys)
    console.result(options.json, {"model": model, "saved_in": str(path)}, f"\nSaved {model} in {path}.")
    if choices.has_key(model) and (variable := naming.key_variable(model)) not in (*keys, *settings.origins):
        console.remark(f"The key was not copied there: keep {variable} in your environment.")
    if place := onboarding.overruled_by(settings, model):
        console.remark(f"{onboarding.MODEL} in {place} goes first, and names another model. Remove it there.")


def _chosen() -> str:
    offered = choices.at_hand()
    if not choices.has_local_ollama():
        offered.append(Choice(naming.OLLAMA, mask(naming.address(naming.OLLAMA)), "choose it to list its models"))
    elif not any(each.model.startswith(naming.OLLAMA) for each in offered):
        console.remark("No Ollama model was found here. For one, start Ollama and run `ollama pull NAME`.\n")
    model = _pick([*offered, Choice(BUILTIN, "", "only quotes the docs")])
    if model == naming.OLLAMA:
        if not (listed := choices.of_ollama()):
            raise AssistantError("That Ollama has no chat model. Run `ollama pull NAME` there.")
        return _pick(listed)
    return model


def _pick(offered: list[Choice]) -> str:
    width = max(len(each.model) for each in offered)
    console.remark(f"{probing.WHAT_IS_SENT} go to the model, with secrets masked.\n")
    for number, each in enumerate(offered, 1):
        sends = f"sends them to {each.destination}" if each.destination else "nothing leaves this machine"
        console.remark(f"{number:>3}. {each.model:<{width}}  {sends}")
        if each.remark:
            console.remark(f"{'':>5}{'':<{width}}  ({each.remark})")
    while True:
        typed = _line("\nGive a number, or any LiteLLM provider/model: ")
        if typed.isdecimal() and len(typed) < 4 and 1 <= int(typed) <= len(offered):
            return offered[int(typed) - 1].model
        if naming.is_model_name(typed):
            return typed
        console.remark(f"That is neither a number from 1 to {len(offered)} nor a model's name.")


def _typed_key(settings: Settings, model: str) -> dict[str, str]:
    """Asked for where there is none, or where the one in force is the one that we would replace."""
    variable = naming.key_variable(model)
    is_saved = settings.origins.get(variable) == str(env_files(settings.folders)[-1])
    may_need_one = "/" in model and not model.startswith((naming.OLLAMA, "vertex_ai/", "bedrock/"))
    if not (naming.needs_key(model) or may_need_one) or (choices.has_key(model) and not is_saved):
        return {}
    if_empty = "keeps the saved one" if is_saved else "stops" if naming.needs_key(model) else "is for none"
    key = _line(f"{variable} (not shown; Enter alone {if_empty}): ", is_secret=True)
    if not key and choices.lacks_key(model):
        raise InputError(f"{model} needs a key, so nothing was changed. Get one from its provider.")
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise InputError("That is no key: it has spaces or special characters. Nothing was changed; paste it again.")
    return {variable: key} if key else {}


def _line(prompt: str, *, is_secret: bool = False) -> str:
    try:
        if is_secret and sys.stdin.isatty():
            return getpass.getpass(prompt).strip()
        print(prompt, end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
    except (EOFError, UnicodeDecodeError):
        line = ""
    if not line or not sys.stdin.isatty():
        console.remark("")
    if not line:
        raise InputError(_NAME_ONE)
    return line.strip()


def _try(resources: Resources, model: str, question: str, *, shows_reply: bool) -> None:
    try:
        if choices.lacks_key(model) or model.startswith(naming.OLLAMA):
            console.remark(f"{probing.probe(model)}.")
        console.remark(f"Asking {model} ({probing.destination(model)}): {question}\n")
        view = views.TurnView()
        with closing(view.surface):
            answer = running.run_async(onboarding.try_out(resources, model, view.on_event if shows_reply else None))
    except AssistantError as error:
        raise type(error)(f"Nothing was saved. {error}") from error
    if shows_reply:
        view.sources(answer)
