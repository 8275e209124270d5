"""Downloads SmolLM2-135M-Instruct, and writes it as the GGUF file that llama-server loads."""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (it gives NumPy the bfloat16 of the weights)
import numpy
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def describe(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_vocabulary(writer, folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    control = {token["content"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"]
    tokens, types = sorted(ids, key=ids.get), gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([types.CONTROL if each in control else types.NORMAL for each in tokens])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def interleaved(weights, heads):
    """llama.cpp rotates neighbouring rows of a head together, and Transformers its two halves."""
    rows = numpy.arange(len(weights)).reshape(heads, 2, -1).transpose(0, 2, 1)
    return weights[rows.ravel()]


def main(target):
    wanted = ["*.json", "model.safetensors"]
    folder = Path(snapshot_download(MODEL, allow_patterns=wanted, local_dir=target.with_suffix("")))
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    describe(writer, config)
    add_vocabulary(writer, folder)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in load_file(folder / "model.safetensors").items():
        if heads := rotated.get(name.split(".")[-2]):
            weights = interleaved(weights, heads)
        precision = numpy.float16 if weights.ndim > 1 else numpy.float32
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), weights.astype(precision))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
