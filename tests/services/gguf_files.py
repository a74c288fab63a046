"""Hugging Face's small models as llama.cpp's files. Its package has no converter, and they are safetensors.

`file` is a function from the name of one of a model's files to its path.
"""

import json

import gguf
import numpy as np
from safetensors import deserialize

_VISION = ("model.vision_model.", "model.connector.")
_EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0
_COARSER = 2
"""The model is shown tiles of half the width that it was made for, at a quarter of the work.
At any less it sees nothing."""


def write_text_model(file, target):
    whole = _json(file, "config.json")
    config = whole.get("text_config", whole)
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_tokenizer(writer, _json(file, "tokenizer.json"), _json(file, "tokenizer_config.json"))

    their_names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in _weights(file, vision=False):
        if count := heads.get(name.split(".")[-2]):  # llama.cpp rotates neighbouring pairs, not halves
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        renamed = their_names.get_name(name.replace("text_model.", ""), try_suffixes=(".weight",))
        if weights.ndim == 1:
            writer.add_tensor(renamed, weights)
        else:  # it writes four times as fast in eight bits as in sixteen
            writer.add_tensor(renamed, gguf.quantize(weights, _EIGHT_BITS), raw_dtype=_EIGHT_BITS)
    _write(writer)


def write_projector(file, target):
    """The part of an Idefics 3 model that turns a picture into tokens."""
    whole, preprocessor = _json(file, "config.json"), _json(file, "preprocessor_config.json")
    config = whole["vision_config"]
    writer = gguf.GGUFWriter(target, "clip")
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_image_size(config["image_size"] // _COARSER)
    writer.add_vision_preproc_image_size(config["image_size"] // _COARSER)  # one tile, not sixteen
    writer.add_vision_patch_size(config["patch_size"])
    writer.add_vision_embedding_length(config["hidden_size"])
    writer.add_vision_feed_forward_length(config["intermediate_size"])
    writer.add_vision_block_count(config["num_hidden_layers"])
    writer.add_vision_head_count(config["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(config["layer_norm_eps"])
    writer.add_vision_use_gelu(True)
    writer.add_vision_projection_dim(whole["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(whole["scale_factor"])
    writer.add_vision_image_mean(preprocessor["image_mean"])
    writer.add_vision_image_std(preprocessor["image_std"])

    their_names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, config["num_hidden_layers"])
    side = config["image_size"] // config["patch_size"]
    for name, weights in _weights(file, vision=True):
        if "position_embedding" in name:
            weights = weights.reshape(side, side, -1)[::_COARSER, ::_COARSER].reshape(-1, weights.shape[1])
        is_exact = weights.ndim == 1 or ".embeddings." in name
        renamed = their_names.get_name(name, try_suffixes=(".weight", ".bias"))
        writer.add_tensor(renamed, weights if is_exact else weights.astype(np.float16))
    _write(writer)


def _json(file, name):
    return json.loads(file(name).read_text(encoding="utf-8"))


def _add_tokenizer(writer, tokenizer, chat):
    special = {each["content"]: each["id"] for each in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | special
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(ids[chat["bos_token"]])
    writer.add_eos_token_id(ids[chat["eos_token"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])


def _weights(file, *, vision):
    for name, tensor in deserialize(file("model.safetensors").read_bytes()):
        if name.startswith(_VISION) == vision:
            # NumPy has no bfloat16, which is the upper half of a float32.
            halves = np.frombuffer(tensor["data"], np.uint16).astype(np.uint32)
            yield name, (halves << 16).view(np.float32).reshape(tensor["shape"])


def _write(writer):
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
