"""A real llama-server from conda-forge, with a small instruction model from Hugging Face."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from tests.services.opensearch import installation as opensearch_installation
from tests.services.processes import free_port, running, wait_until_up

BUILD = "9222"
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_NOT_INSTALLED = "No llama-server and model: run `python -m tests.services.llama`, which needs micromamba."


def installation():
    return opensearch_installation().with_name(f"llama-{BUILD}")


def why_unavailable():
    return None if (installation() / "complete").exists() else _NOT_INSTALLED


def install():
    from huggingface_hub import hf_hub_download

    prefix = installation()
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if not why_unavailable():
            return
        shutil.rmtree(prefix, ignore_errors=True)
        conda = ["micromamba", "create", "-qy", "--override-channels", "-c", "conda-forge", "-p", prefix]
        subprocess.run([*conda, f"llama.cpp={BUILD}=cpu*"], check=True, stdout=sys.stderr)
        _convert(lambda name: Path(hf_hub_download(MODEL, name)), prefix / "model.gguf")
        (prefix / "complete").touch()


def _convert(file, target):
    """The package has no converter, and the model is published as safetensors."""
    import gguf

    names = ("config.json", "tokenizer.json", "tokenizer_config.json")
    config, tokenizer, chat = (json.loads(file(name).read_text(encoding="utf-8")) for name in names)
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {each["content"] for each in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])

    their_names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in _weights(file("model.safetensors"), config):
        writer.add_tensor(their_names.get_name(name, try_suffixes=(".weight",)), weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _weights(path, config):
    import numpy as np
    from safetensors import deserialize

    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in deserialize(path.read_bytes()):
        # NumPy has no bfloat16, which is the upper half of a float32.
        halves = np.frombuffer(tensor["data"], np.uint16).astype(np.uint32)
        weights = (halves << 16).view(np.float32).reshape(tensor["shape"])
        if count := heads.get(name.split(".")[-2]):  # llama.cpp rotates neighbouring pairs, not halves
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        yield name, weights if weights.ndim == 1 else weights.astype(np.float16)


@contextmanager
def llama_server():
    """Yields its OpenAI-compatible address."""
    prefix, port = installation(), free_port()
    command = [prefix / "bin/llama-server", "--model", prefix / "model.gguf", "--offline", "--no-webui"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", "4096", "--parallel", "1"]
    # One thread: several spin for each other on a busy machine.
    command += ["--threads", "1", "--temp", "0"]
    with tempfile.TemporaryDirectory(prefix="pincite-llama-") as folder:
        log = Path(folder, "output.log")
        with running(command, log, env={"PATH": os.defpath, "HOME": folder}) as process:
            wait_until_up(f"http://127.0.0.1:{port}/health", process, log)
            yield f"http://127.0.0.1:{port}/v1"


if __name__ == "__main__":
    install()
