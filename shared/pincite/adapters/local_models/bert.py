"""A BERT with one output. onnxruntime runs its layers in 8-bit integers, three times as fast as in floats."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Encoding

from pincite.adapters.local_models.onnx_graph import OnnxGraph

Tensors: TypeAlias = Mapping[str, NDArray[np.floating]]

_LARGEST_WEIGHT = 63
"""Weights get 7 bits: with 8, sums overflow on x86 processors that lack the VNNI instructions."""


class Bert:
    def __init__(self, config: Mapping[str, Any], tensors: Tensors) -> None:
        self._tensors = tensors
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the caller gives each core a text
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        model = _Layers(config, tensors).serialized()
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def logit(self, text: Encoding) -> float:
        """Takes one text at a time, so nothing is padded and a score does not depend on other texts."""
        word, token_type, position = (
            self._tensors[f"bert.embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "token_type", "position")
        )
        tokens = word[text.ids] + token_type[text.type_ids] + position[: len(text)]
        (first,) = self._session.run(None, {OnnxGraph.INPUT: tokens[None].astype(np.float32, copy=False)})
        return float(self._dense(np.tanh(self._dense(first[0, 0], "bert.pooler.dense")), "classifier")[0])

    def _dense(self, vector: NDArray[np.floating], name: str) -> NDArray[np.floating]:
        # einsum does not call BLAS, whose threads would compete with ours for the cores.
        product: NDArray[np.floating] = np.einsum("ij,j", self._tensors[f"{name}.weight"], vector)
        return product + self._tensors[f"{name}.bias"]


class _Layers:
    """Builds the graph that leads from the tokens' embeddings to the first token's final vector."""

    def __init__(self, config: Mapping[str, Any], tensors: Tensors) -> None:
        self._config, self._tensors, self._graph = config, tensors, OnnxGraph()

    def serialized(self) -> bytes:
        tokens = self._normalized(OnnxGraph.INPUT, "bert.embeddings")
        *layers, last = (f"bert.encoder.layer.{at}" for at in range(self._config["num_hidden_layers"]))
        for name in layers:
            tokens = self._layer(tokens, tokens, name)
        # The score comes from the first token alone, so the last layer updates no other.
        first = self._graph.add("Gather", tokens, np.zeros(1, np.int64), axis=1)
        return self._graph.serialized(self._layer(first, tokens, last))

    def _layer(self, updated: str, tokens: str, name: str) -> str:
        attention = self._graph.add(
            "com.microsoft.MultiHeadAttention",
            self._dense(updated, f"{name}.attention.self.query"),
            self._dense(tokens, f"{name}.attention.self.key"),
            self._dense(tokens, f"{name}.attention.self.value"),
            num_heads=self._config["num_attention_heads"],
        )
        updated = self._residual(updated, attention, f"{name}.attention.output")
        hidden = self._graph.add("com.microsoft.Gelu", self._dense(updated, f"{name}.intermediate.dense"))
        return self._residual(updated, hidden, f"{name}.output")

    def _residual(self, tokens: str, change: str, name: str) -> str:
        return self._normalized(self._graph.add("Add", tokens, self._dense(change, f"{name}.dense")), name)

    def _dense(self, tokens: str, name: str) -> str:
        weight, bias = self._weight_and_bias(name)
        scales = np.abs(weight).max(axis=1, initial=np.finfo(np.float32).eps) / np.float32(_LARGEST_WEIGHT)
        scaled = weight / scales[:, None]
        rounded = np.rint(scaled, out=scaled).astype(np.int8)
        return self._graph.add("com.microsoft.DynamicQuantizeMatMul", tokens, rounded.T, scales, "", bias)

    def _normalized(self, tokens: str, name: str) -> str:
        weight, bias = self._weight_and_bias(f"{name}.LayerNorm")
        epsilon = self._config["layer_norm_eps"]
        return self._graph.add("LayerNormalization", tokens, weight, bias, epsilon=epsilon)

    def _weight_and_bias(self, name: str) -> list[NDArray[np.float32]]:
        return [np.asarray(self._tensors[f"{name}.{part}"], np.float32) for part in ("weight", "bias")]
