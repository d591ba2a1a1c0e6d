"""Building an ONNX graph from a publisher's safetensors, so that running an encoder needs no torch.

The graph takes one text's `input_ids` and gives a vector for each token. Its matrices are 8-bit.
"""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx  # also teaches numpy bfloat16
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

Config = Mapping[str, Any]

_RUNTIME = "com.microsoft"  # ONNX Runtime's own operators
_OPSETS = {"": 17, _RUNTIME: 1}
_IR_VERSION = 8
_OWNER = re.compile(r"^(bert|roberta|model)\.")  # of the weights, where the encoder was saved under a task's head
_INNER_LAYERS = (4, 8)
_HIGHEST_WEIGHT = 63  # with the full 8 bits, sums overflow on processors that lack VNNI


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Mapping[str, NDArray[np.float32]]) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.inner: list[str] = []
        """Some lower layers' results, which keep more of a text's grammar than the last one's."""
        self._levelled: dict[str, tuple[str, str]] = {}

    def constant(self, value: Any, dtype: type = np.float32) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def op(self, kind: str, *inputs: str, domain: str = "", **attributes: Any) -> str:
        name = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], domain=domain, **attributes))
        return name

    def positions(self) -> str:
        length = self.op("Gather", self.op("Shape", "input_ids"), self.constant(1, np.int64))
        return self.op("Range", self.constant(0, np.int64), length, self.constant(1, np.int64))

    def tokens(self, name: str) -> str:
        table, scales = _quantized(self.weights[name], 127)
        rows = self.op("Cast", self.op("Gather", self.constant(table, np.int8), "input_ids"), to=TensorProto.FLOAT)
        return self.op("Mul", rows, self.op("Gather", self.constant(scales[:, None]), "input_ids"))

    def linear(self, x: str, name: str, rows: slice = slice(None)) -> str:
        """The runtime rounds its input to 8 bits on one scale, where a few tokens' outliers would drown the rest. So
        each token is first brought to the same size."""
        if x not in self._levelled:
            size = self.op("Max", self.op("ReduceMax", self.op("Abs", x), axes=[-1]), self.constant(1e-6))
            self._levelled[x] = self.op("Div", x, size), size
        levelled, size = self._levelled[x]
        matrix, scales = _quantized(self.weights[f"{name}.weight"][rows], _HIGHEST_WEIGHT)
        weights = self.constant(matrix.T, np.int8), self.constant(scales)
        product = self.op("Mul", self.op("DynamicQuantizeMatMul", levelled, *weights, domain=_RUNTIME), size)
        bias = self.weights.get(f"{name}.bias")
        return product if bias is None else self.op("Add", product, self.constant(bias[rows]))

    def norm(self, x: str, name: str, epsilon: float) -> str:
        learned = [self.weights[key] for key in (f"{name}.weight", f"{name}.bias") if key in self.weights]
        return self.op("LayerNormalization", x, *map(self.constant, learned), epsilon=epsilon)

    def gelu(self, x: str) -> str:
        return self.op("Gelu", x, domain=_RUNTIME)

    def attention(self, query: str, key: str, value: str, heads: int, bias: str = "") -> str:
        return self.op("MultiHeadAttention", query, key, value, "", "", bias, domain=_RUNTIME, num_heads=heads)


def _quantized(rows: NDArray[np.float32], highest: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-12) / highest
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


def _bert(graph: _Graph, config: Config, max_tokens: int) -> str:
    epsilon, weights = config["layer_norm_eps"], graph.weights
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1  # RoBERTa counts from its padding
    places = weights["embeddings.position_embeddings.weight"][first : first + max_tokens]
    x = graph.op(
        "Gather", graph.constant(places + weights["embeddings.token_type_embeddings.weight"][0]), graph.positions()
    )
    x = graph.op("Add", graph.tokens("embeddings.word_embeddings.weight"), x)
    x = graph.norm(x, "embeddings.LayerNorm", epsilon)
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        query, key, value = (graph.linear(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
        attended = graph.attention(query, key, value, config["num_attention_heads"])
        x = graph.op("Add", x, graph.linear(attended, f"{layer}.attention.output.dense"))
        x = graph.norm(x, f"{layer}.attention.output.LayerNorm", epsilon)
        widened = graph.gelu(graph.linear(x, f"{layer}.intermediate.dense"))
        x = graph.op("Add", x, graph.linear(widened, f"{layer}.output.dense"))
        x = graph.norm(x, f"{layer}.output.LayerNorm", epsilon)
    return x


def _modern_bert(graph: _Graph, config: Config, max_tokens: int) -> str:
    epsilon, heads, width, inner = (
        config[key] for key in ("norm_eps", "num_attention_heads", "hidden_size", "intermediate_size")
    )
    positions = graph.positions()
    column = graph.op("Unsqueeze", positions, graph.constant([0, 1, 3], np.int64))
    is_near = graph.op(
        "LessOrEqual",
        graph.op("Abs", graph.op("Sub", column, positions)),
        graph.constant(config["local_attention"] // 2, np.int64),
    )
    window = graph.op("Where", is_near, graph.constant(0), graph.constant(-1e4))
    turns = {}
    for reach in ("global", "local"):
        frequencies = config[f"{reach}_rope_theta"] ** -np.linspace(0, 1, width // heads // 2, endpoint=False)
        angles = np.outer(np.arange(max_tokens), frequencies)
        turns[reach] = graph.constant([0], np.int64), graph.constant(np.cos(angles)), graph.constant(np.sin(angles))

    x = graph.norm(graph.tokens("embeddings.tok_embeddings.weight"), "embeddings.norm", epsilon)
    for number in range(config["num_hidden_layers"]):
        layer, reach = f"layers.{number}", "local" if number % config["global_attn_every_n_layers"] else "global"
        normed = graph.norm(x, f"{layer}.attn_norm", epsilon) if number else x
        graph.inner += [normed] if number in _INNER_LAYERS else []
        query, key, value = (
            graph.linear(normed, f"{layer}.attn.Wqkv", slice(at * width, (at + 1) * width)) for at in range(3)
        )
        query, key = (graph.op("RotaryEmbedding", each, *turns[reach], domain=_RUNTIME) for each in (query, key))
        attended = graph.attention(query, key, value, heads, window if reach == "local" else "")
        x = graph.op("Add", x, graph.linear(attended, f"{layer}.attn.Wo"))
        normed = graph.norm(x, f"{layer}.mlp_norm", epsilon)
        widened, gate = (graph.linear(normed, f"{layer}.mlp.Wi", rows) for rows in (slice(inner), slice(inner, None)))
        x = graph.op("Add", x, graph.linear(graph.op("Mul", graph.gelu(widened), gate), f"{layer}.mlp.Wo"))
    return graph.norm(x, "final_norm", epsilon)


_ARCHITECTURES: dict[str, Callable[[_Graph, Config, int], str]] = {
    "bert": _bert,
    "roberta": _bert,
    "xlm-roberta": _bert,
    "modernbert": _modern_bert,
}


def build(weights_file: Path, config: Config, max_tokens: int) -> bytes:
    kind, activation = config.get("model_type"), config.get("hidden_activation") or config.get("hidden_act")
    if kind not in _ARCHITECTURES or activation != "gelu":
        raise ValueError(f"a {kind} model with {activation} needs a model.onnx")
    with safe_open(weights_file, "np") as file:
        names = file.keys()
        graph = _Graph({_OWNER.sub("", name): file.get_tensor(name).astype(np.float32) for name in names})
    result = _ARCHITECTURES[kind](graph, config, max_tokens)
    inputs = [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])]
    shape: list[int | str] = [1, "tokens", config["hidden_size"]]
    outputs = [helper.make_tensor_value_info(each, TensorProto.FLOAT, shape) for each in (result, *graph.inner)]
    body = helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants)
    opsets = [helper.make_opsetid(*each) for each in _OPSETS.items()]
    return bytes(helper.make_model(body, opset_imports=opsets, ir_version=_IR_VERSION).SerializeToString())
