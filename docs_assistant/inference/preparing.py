"""From a model's folder to an `Encoder`. The slow part is done once: checking the files, building the graph and
measuring the centre. What that makes is kept beside the hub's cache, and is safe to delete."""

import json
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from docs_assistant.inference import hub, models
from docs_assistant.inference.encoder import NEUTRAL_TEXTS, Centre, Encoder
from docs_assistant.inference.network import Network
from docs_assistant.text.strings import digest

_RECIPE = "1"
"""Raise it when `graphs` or `Network` would give other vectors. Everything is then embedded again."""
_LAYOUT = "2"
"""Raise it when only what is kept here changes."""


@cache
def load(name: str, folder: Path) -> Encoder:
    weights, usage = models.weights_in(folder), models.usage_of(folder, name)
    assert weights is not None
    files, recipe = (weights, folder / models.TOKENIZER), (_RECIPE, str(usage), hub.checksum(NEUTRAL_TEXTS))
    stamps = [f"{path}:{path.stat().st_size}:{path.stat().st_mtime_ns}" for path in files]
    record = hub.assets_folder() / f"{digest(_LAYOUT, *recipe, *stamps)}.json"
    is_ready_made = weights.suffix == ".onnx"
    with suppress(Exception):  # not prepared yet, or damaged since; ONNX raises kinds of its own
        kept = json.loads(record.read_bytes())
        network = Network(weights if is_ready_made else _graph_file(kept["identity"]), files[1], usage)
        return Encoder(network, Centre(*(np.array(each, np.float32) for each in kept["centre"])), kept["identity"])

    hub.check(name, folder)
    identity = digest(*recipe, *map(hub.checksum, files), length=12)
    graph: Path | bytes = weights
    if not is_ready_made:
        from docs_assistant.inference import graphs

        graph = graphs.build(weights, models.read_json(folder, models.CONFIG), usage.max_tokens)
        graph = _graph_file(identity) if _keep(_graph_file(identity), graph) else graph
    network = Network(graph, files[1], usage)
    centre = Centre.of(network, with_inner=not is_ready_made)
    _keep(record, json.dumps({"identity": identity, "centre": [each.tolist() for each in centre]}).encode())
    return Encoder(network, centre, identity)


def _graph_file(identity: str) -> Path:
    return hub.assets_folder() / f"{identity}.{_LAYOUT}.onnx"


def _keep(path: Path, content: bytes) -> bool:
    """Whole or not at all. Where the cache cannot be written, each process prepares the model for itself."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            (written := Path(scratch, path.name)).write_bytes(content)
            written.replace(path)
    except OSError:
        return False
    return True
