"""Tiny encoders with random weights, and vocabularies trained on a few sentences."""

import json

import safetensors.torch
import torch
import transformers

TEXT = ["The shy cat wants to eat.", "An old dog seems to sleep, and Ada's owls sing!"] * 5
SIZES = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
KINDS = {
    "wordpiece": ("BertTokenizer", "bert"),
    "bpe": ("RobertaTokenizer", "roberta"),
    "sentencepiece": ("XLMRobertaTokenizer", "xlm-roberta"),
}


def build(kind, folder):
    tokenizer_class, architecture = KINDS[kind]
    blank = getattr(transformers, tokenizer_class)()
    size = 290 if kind == "bpe" else 60
    tokenizer = blank.train_new_from_iterator([TEXT], size, show_progress=False)
    config = transformers.AutoConfig.for_model(
        architecture,
        vocab_size=len(tokenizer),
        pad_token_id=tokenizer.pad_token_id,
        intermediate_size=32,
        max_position_embeddings=18,
        **SIZES,
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def build_as(model_class, folder, tokenizer_folder, **sizes):
    """Save an encoder of any class of transformers, with the tokeniser of another."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(tokenizer_folder)
    model_class = getattr(transformers, model_class)
    sizes = {"vocab_size": len(tokenizer), "pad_token_id": tokenizer.pad_token_id, **sizes}
    model_class(model_class.config_class(**sizes)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def edit_weights(folder, change):
    """Replace the saved weights with what `change` makes of their dictionary."""
    path = folder / "model.safetensors"
    weights = change(safetensors.torch.load(path.read_bytes()))
    path.unlink()  # a loaded encoder may have it mapped
    safetensors.torch.save_file(weights, path)


def retrain_top_layer(folder):
    edit_weights(folder, lambda old: {k: w + 0.1 * ("layer.2." in k) for k, w in old.items()})
