"""What a run with no data uses: the toy corpora, tiny networks, and random vectors and encoder."""

import random
import shutil
import string
from collections.abc import Iterable
from pathlib import Path

from amtool.util.files import open_output
from scripts.reproduce.corpora import Corpus
from scripts.reproduce.store import claimed
from scripts.reproduce.systems import Resource

FIXTURES = Path(__file__).parents[2] / "fixtures"
SEEDS = 1
SETTINGS = {
    "epochs": 6,
    "min_word_count": 1,
    "batch_sentences": 8,
    "learning_rate": 0.01,
    "lstm_size": 32,
    "lstm_layers": 1,
    "arc_size": 32,
    "label_size": 32,
    "supertag_size": 48,
    "lexical_size": 32,
    "span_size": 24,
    "input_dropout": 0.05,
    "dropout": 0.05,
    "recurrent_dropout": 0.0,
    "tagger_dropout": 0.0,
    "precision": "float32",
}
_SIZE = 16


def stand_ins(output: Path) -> tuple[Resource, Resource]:
    """The vectors and the encoder that `make_stand_ins` writes."""
    folder = output.resolve() / "stand-ins"
    vectors = Resource(str(folder / "vectors.txt"), "random vectors", "stand-in")
    return vectors, Resource(str(folder / "encoder"), "a tiny random encoder", "stand-in")


def make_stand_ins(output: Path, corpora: Iterable[Corpus]) -> None:
    vectors, encoder = (Path(resource.name) for resource in stand_ins(output))
    with claimed(vectors.parent):
        if vectors.exists():  # it is written last
            return
        texts = (s.anchored().text or "" for corpus in corpora for s in corpus.read("train"))
        words = sorted({w.strip(string.punctuation) for t in texts for w in t.lower().split()})
        words = [word for word in words if word]
        _write_encoder(words, encoder)
        draw = random.Random(0)
        with open_output(vectors) as stream:
            for word in words:
                print(word, *(f"{draw.gauss():.3f}" for _ in range(_SIZE)), file=stream)


def _write_encoder(words: list[str], folder: Path) -> None:
    import torch
    import transformers

    transformers.logging.disable_progress_bar()
    shutil.rmtree(folder, ignore_errors=True)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *string.punctuation]
    tokenizer = transformers.BertTokenizer(vocab={piece: at for at, piece in enumerate(pieces)})
    sizes = {"hidden_size": _SIZE, "intermediate_size": _SIZE, "vocab_size": len(pieces)}
    config = transformers.AutoConfig.for_model(
        "bert", num_hidden_layers=2, num_attention_heads=2, **sizes
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
