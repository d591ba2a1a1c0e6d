"""An embedding model's folder, as Sentence Transformers lays it out: its files, and how its makers say to use it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

WEIGHTS_FILES = (
    "onnx/model_quantized.onnx",
    "onnx/model.onnx",
    "model_quantized.onnx",
    "model.onnx",
    "model.safetensors",
)
"""The first that a model has is used."""
TOKENIZER, CONFIG = "tokenizer.json", "config.json"
_MODULES, _POOLING = "modules.json", "1_Pooling/config.json"
_LENGTH, _PROMPTS = "sentence_bert_config.json", "config_sentence_transformers.json"
USAGE_FILES = (_MODULES, _POOLING, _LENGTH, _PROMPTS)

_MOST_TOKENS = 512  # few passages are longer, and the cost grows with the square
_POOLINGS = {"cls": "cls_token", "mean": "mean_tokens", "max": "max_tokens", "lasttoken": "lasttoken"}
_KNOWN_MODULES = ("Transformer", "Pooling", "Normalize")
# These families give their prefixes, for a query and a passage, only in their model cards.
_SEARCHING = "Represent this sentence for searching relevant passages: "
_CARD_PREFIXES = {
    r"\be5-(small|base|large)": ("query: ", "passage: "),
    r"\bbge-\w+-en|\bsnowflake-arctic-embed-(xs|s|m|l)$": (_SEARCHING, ""),
    r"\bnomic-embed-text": ("search_query: ", "search_document: "),
}


@dataclass(frozen=True)
class Usage:
    pooling: str
    query_prefix: str
    passage_prefix: str
    max_tokens: int


def weights_in(folder: Path) -> Path | None:
    """None unless the folder holds a model."""
    found = next((folder / name for name in WEIGHTS_FILES if (folder / name).is_file()), None)
    return found if (folder / TOKENIZER).is_file() else None


def read_json(folder: Path, name: str) -> Any:
    """Empty for a file that the model does not have."""
    return json.loads((folder / name).read_bytes()) if (folder / name).is_file() else {}


def usage_of(folder: Path, name: str) -> Usage:
    for module in read_json(folder, _MODULES):
        if (kind := module["type"].rpartition(".")[2]) not in _KNOWN_MODULES:
            raise ValueError(f"its {kind} layer is not supported")
    lengths = (
        read_json(folder, _LENGTH).get("max_seq_length"),
        read_json(folder, CONFIG).get("max_position_embeddings"),
    )
    return Usage(
        _pooling(read_json(folder, _POOLING)), *_prefixes(folder, name), min(filter(None, (*lengths, _MOST_TOKENS)))
    )


def _pooling(config: dict[str, Any]) -> str:
    flagged = [mode for mode, flag in _POOLINGS.items() if config.get(f"pooling_mode_{flag}")]
    mode = config.get("pooling_mode") or "+".join(flagged) or ("" if config else "mean")
    if str(mode) not in _POOLINGS:
        raise ValueError(f"its pooling is not one of {', '.join(_POOLINGS)}")
    return str(mode)


def _prefixes(folder: Path, name: str) -> tuple[str, str]:
    prompts = read_json(folder, _PROMPTS).get("prompts") or {}
    if any(prompts.values()):
        return prompts.get("query") or "", prompts.get("document") or prompts.get("passage") or ""
    return next((pair for family, pair in _CARD_PREFIXES.items() if re.search(family, name.lower())), ("", ""))
