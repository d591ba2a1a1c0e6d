"""The options that the trainers share, and the encoder that they name."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from docs_assistant import settings
from docs_assistant.inference import weights
from docs_assistant.inference.embeddings import OFF, Embeddings


def parser_for(module: str, description: str | None, *, uses_encoder: bool = True) -> ArgumentParser:
    parser = ArgumentParser(prog=f"python -m training.{module}", description=description)
    if uses_encoder:
        parser.add_argument("--keywords", action="store_true", help="fit the weights that need no encoder")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, help="default: the shipped file, in docs_assistant/inference/weights")
    return parser


def embeddings_for(options: Namespace) -> tuple[Embeddings, str]:
    """With the name that its weights go by."""
    embeddings = Embeddings(OFF if options.keywords else settings.DEFAULT_EMBEDDINGS, settings.load().folders.cache)
    if not (embeddings.encoder() or options.keywords):
        raise SystemExit("The default encoder is not available, so its weights cannot be fitted.")
    return embeddings, weights.KEYWORDS if options.keywords else embeddings.name
