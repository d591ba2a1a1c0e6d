"""What a provider's error means, whichever client library raised it, and the way out."""

import math
import os
import re
import time
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from enum import Enum, auto

from docs_assistant.providers import naming
from docs_assistant.text.masking import mask
from docs_assistant.text.strings import counted, one_line

_OVERLOADED = (500, 502, 503, 529)
_LOG_IN = "Run `gcloud auth application-default login`, and set GOOGLE_CLOUD_PROJECT"


class Trouble(Enum):
    NO_TOOLS = auto()
    TOO_LONG = auto()
    NO_PROVIDER = auto()
    NO_QUOTA = auto()
    RATE_LIMIT = auto()
    BAD_KEY = auto()
    FORBIDDEN = auto()
    NO_MODEL = auto()
    TIMEOUT = auto()
    UNREACHABLE = auto()
    OVERLOADED = auto()
    OTHER = auto()


# The first that fits counts. LiteLLM reports many of these as a 500 or a 400, so words go before statuses.
_SIGNS: tuple[tuple[Trouble, tuple[int, ...], str], ...] = (
    (
        Trouble.NO_TOOLS,
        (),
        r"not support (tools|function.?call)|support tool use|(tools?|function|tool.use|tool.calling)[\w `]{0,20} "
        r"(is |are )?not (supported|enabled)|enable-auto-tool-choice|tools param requires",
    ),
    (
        Trouble.TOO_LONG,
        (413,),
        r"contextwindowexceeded|(exceed|maximum|longer|greater)[^.]{0,60}context[ _](length|window|size)"
        r"|context[ _]length[ _]exceeded|prompt is too long|token count[^.]{0,30}exceeds",
    ),
    (Trouble.NO_PROVIDER, (), "provider not provided"),
    (Trouble.NO_QUOTA, (402,), r"perday|insufficient_quota|credit balance"),
    (Trouble.RATE_LIMIT, (429,), "ratelimiterror"),
    (Trouble.BAD_KEY, (), r"api[ _-]?key (is )?(not valid|invalid|expired)|(invalid|incorrect)[ _](x-)?api[ _-]?key"),
    (Trouble.FORBIDDEN, (403,), "permissiondeniederror"),
    (Trouble.BAD_KEY, (401,), r"api[ _-]?key|missing credentials|defaultcredentialserror|refresherror"),
    (Trouble.NO_MODEL, (404,), r"model \S+ not found"),
    (Trouble.TIMEOUT, (408, 504), "timeout|timed out"),
    (Trouble.UNREACHABLE, (), r"cannot connect|connect(or|ion)? ?(error|refused|reset|attempts)|disconnected"),
    (Trouble.OVERLOADED, _OVERLOADED, "(?!)"),
)


@dataclass(frozen=True)
class Failure:
    trouble: Trouble
    detail: str
    """The provider's own words, with no secret in them."""
    wait: float | None
    """The seconds that it asks us to wait."""

    @property
    def may_pass(self) -> bool:
        """Whether the same request may work in a moment. A slow server is only slowed by another."""
        return self.trouble in (Trouble.RATE_LIMIT, Trouble.OVERLOADED, Trouble.UNREACHABLE)


def diagnose(error: BaseException) -> Failure:
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    said = str(getattr(error, "message", None) or error)
    for name, value in os.environ.items():
        if name.endswith(("_KEY", "_TOKEN")) and len(value) > 3:
            said = said.replace(value, "***")
    # LiteLLM calls whatever it cannot place an APIConnectionError.
    kinds = " ".join(kind.__name__ for kind in type(error).__mro__)
    clues = f"{kinds} {said} {getattr(error, 'details', '')}".lower().replace("apiconnectionerror", "")
    fitting = (trouble for trouble, statuses, signs in _SIGNS if status in statuses or re.search(signs, clues))
    detail = mask(one_line(re.sub(r"^((litellm\.)?\w+(Error: |Exception - ))+", "", said), 200)).rstrip(".")
    return Failure(next(fitting, Trouble.OTHER), detail or type(error).__name__, _asked_wait(error, clues))


def explain(error: BaseException, model: str) -> str:
    failure, where = diagnose(error), mask(naming.address(model))
    is_ollama = model.startswith(naming.OLLAMA)
    match failure.trouble:
        case Trouble.NO_TOOLS:
            return f"{model} cannot call tools. Choose a model that can with --model."
        case Trouble.TOO_LONG:
            return (
                f"The request does not fit the context of {model} ({failure.detail}). "
                "Send less text, give the model a longer context, or choose another with --model."
            )
        case Trouble.NO_PROVIDER:
            return f"LiteLLM knows no provider for {model}. Correct --model or DOCS_ASSISTANT_MODEL."
        case Trouble.NO_QUOTA:
            return (
                f"{model} has used up its daily quota or its credit ({failure.detail}). "
                "Check your plan with the provider, or use --model builtin."
            )
        case Trouble.RATE_LIMIT:
            wait = f"Try again in {duration(failure.wait)}" if failure.wait else "Wait a while"
            return f"{model} is over its rate limit or quota. {wait}, or use --model builtin."
        case Trouble.BAD_KEY:
            return no_credentials(model)
        case Trouble.FORBIDDEN:
            return f"{where} refused access to {model} ({failure.detail}). Check that your account may use it there."
        case Trouble.NO_MODEL:
            pull = f"Run `ollama pull {model.removeprefix(naming.OLLAMA)}`"
            fix = pull if is_ollama else "Correct --model or DOCS_ASSISTANT_MODEL"
            return f"The model {model} was not found at {where}. {fix}."
        case Trouble.TIMEOUT:
            return f"{model} did not answer in time at {where}. Raise DOCS_ASSISTANT_TIMEOUT, or choose a faster model."
        case Trouble.UNREACHABLE:
            start = "Start it with `ollama serve`, or set OLLAMA_API_BASE"
            return f"Cannot reach {model} at {where}. {start if is_ollama else 'Check the address and the network'}."
    when = f" in {duration(failure.wait)}" if failure.wait else ""
    return f"{model} failed ({failure.detail}). Try again{when}, or use --model builtin."


def no_credentials(model: str) -> str:
    if model.startswith("vertex_ai/") or (naming.is_on_vertex(model) and not naming.needs_key(model)):
        return f"{model} has no valid Google Cloud login for Vertex AI. {_LOG_IN}."
    return f"{model} has no valid API key. Set {naming.key_variable(model)} in .env, or run `docs-assistant setup`."


def duration(seconds: float) -> str:
    unit, length = ("hour", 3600) if seconds >= 7200 else ("minute", 60) if seconds >= 120 else ("second", 1)
    return counted(math.ceil(seconds / length), unit)


def _asked_wait(error: BaseException, clues: str) -> float | None:
    """Google names it in the body, and the others in a header: in seconds, or as a date."""
    if delay := re.search(r"retrydelay\W{1,8}(\d{1,9}(?:\.\d+)?)s", clues):
        return float(delay[1])
    holders = [getattr(error, name, None) for name in ("litellm_response_headers", "headers")]
    holders.append(getattr(getattr(error, "response", None), "headers", None))
    values = (value for headers in holders for name, value in (headers or {}).items() if name.lower() == "retry-after")
    asked = str(next(values, ""))
    if re.fullmatch(r"\d{1,9}(\.\d+)?", asked):
        return float(asked)
    return max(mktime_tz(date) - time.time(), 0) if (date := parsedate_tz(asked)) else None
