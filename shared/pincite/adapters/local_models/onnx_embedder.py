"""A sentence-transformers model in ONNX form: MiniLM from Hugging Face, or the user's own folder."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from pincite.adapters.local_models.hub import fetch
from pincite.adapters.local_models.vectors import normalized
from pincite.errors import ConfigurationError, UnavailableError
from pincite.ports.memo import once
from pincite.ports.models import Vector

MINILM = "Xenova/all-MiniLM-L6-v2"
_MINILM_WEIGHTS = "onnx/model_quantized.onnx"  # a quarter of the size, 1.4 times the speed
_USUAL_MOST_TOKENS = 256
_NEEDS_EXTRA = "This embedder needs the onnx extra: pip install '.[onnx]' in Pincite's folder."


class OnnxEmbedder:
    """A folder holds `tokenizer.json` and `model.onnx` or `onnx/model.onnx`. Its sentence-transformers
    files, where present, set the token limit, the pooling and the prompts."""

    def __init__(self, folder: str | None = None) -> None:
        self._folder = Path(folder).expanduser().resolve() if folder else None
        self.name = f"onnx:{self._folder}" if folder else "minilm"
        self._session = once(self._load_session)
        self._tokenizer = once(self._load_tokenizer)
        self._prompts = once(self._load_prompts)
        self._pools_first_token = once(self._load_pools_first_token)

    def embed_passages(self, texts: Sequence[str]) -> list[Vector]:
        # One at a time: on a CPU, padding a batch costs more than it saves.
        prompt = self._prompts().get("document") or self._prompts().get("passage") or ""
        return [self._embed(prompt + text) for text in texts]

    def embed_query(self, text: str) -> Vector:
        return self._embed(self._prompts().get("query", "") + text)

    def _embed(self, text: str) -> Vector:
        session = self._session()
        ids = np.array([self._tokenizer().encode(text.encode(errors="ignore").decode()).ids], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = session.run(None, {needed.name: known[needed.name] for needed in session.get_inputs()})[0][0]
        if output.ndim == 1:
            return normalized(output)
        return normalized(output[0] if self._pools_first_token() else output.mean(axis=0))

    def _load_session(self) -> Any:
        try:
            import onnxruntime
        except ImportError as error:
            raise ConfigurationError(_NEEDS_EXTRA) from error
        path = self._file("model.onnx", "onnx/model.onnx") if self._folder else _download(_MINILM_WEIGHTS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # ingest already runs a process on each core
        try:
            return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise ConfigurationError(f"{path} is not an ONNX model that can be run here.") from error

    def _load_tokenizer(self) -> Tokenizer:
        path = self._file("tokenizer.json") if self._folder else _download("tokenizer.json")
        try:
            tokenizer = Tokenizer.from_file(path)
        except Exception as error:  # the library raises plain Exception
            raise ConfigurationError(f"{path} is not a tokenizer: {error}.") from error
        tokenizer.no_padding()
        limit = self._config("sentence_bert_config.json").get("max_seq_length")
        tokenizer.enable_truncation(limit or _USUAL_MOST_TOKENS)
        return tokenizer

    def _load_prompts(self) -> dict[str, str]:
        return self._config("config_sentence_transformers.json").get("prompts") or {}

    def _load_pools_first_token(self) -> bool:
        return bool(self._config("1_Pooling/config.json").get("pooling_mode_cls_token"))

    def _config(self, name: str) -> dict[str, Any]:
        if not (self._folder and (path := self._folder / name).is_file()):
            return {}
        try:
            return dict(json.loads(path.read_bytes()))
        except (ValueError, TypeError) as error:
            raise ConfigurationError(f"{path} is not a JSON object.") from error

    def _file(self, *names: str) -> str:
        for name in names:
            if self._folder and (self._folder / name).is_file():
                return str(self._folder / name)
        raise ConfigurationError(f"The embedder's folder {self._folder} has no {names[0]}.")


def _download(name: str) -> str:
    try:
        return str(fetch(MINILM, name))
    except UnavailableError as error:
        raise ConfigurationError(
            f"{error} Check the connection, or put the model in a folder and use onnx:FOLDER."
        ) from error
