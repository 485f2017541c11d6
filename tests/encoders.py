"""Tiny encoders with random weights, and vocabularies trained on a few sentences."""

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
