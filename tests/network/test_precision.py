import pickle

import pytest
import torch
from torch import nn

from amtool.errors import AmtoolError
from amtool.graphs.graph import Token
from amtool.inference.lexicon import Lexicon
from amtool.model.folder import load
from amtool.model.locating import find_model
from amtool.network import precision
from amtool.network.devices import has_int8
from amtool.network.precision import Int8Linear, Int8Lstm, for_parsing
from amtool.network.prediction import Predictor

SENTENCES = [
    [Token(word, lemma=word.lower()) for word in text.split()]
    for text in ("The dog wants to sleep .", "Prices rose .", "She gave him a new book .")
]
needs_int8 = pytest.mark.skipif(not has_int8(torch.device("cpu")), reason="no AVX-512 VNNI")


@pytest.fixture(scope="module")
def model():
    return load(find_model(None))


def predictor(model, name):
    outputs, settings = model.tasks[0].vocabulary, model.settings.parsing
    labelling = model.tasks[0].pipeline.graphbank.labelling
    lexicon = Lexicon(outputs, labelling, settings.seen_bonus)
    return Predictor(model.network, 0, model.inputs, outputs, settings, lexicon, precision=name)


@torch.inference_mode()
def test_int8_layers_are_close_to_the_originals_whatever_else_is_in_the_batch():
    torch.manual_seed(0)
    linear, lstm, steps = nn.Linear(32, 16), nn.LSTM(32, 16), torch.randn(7, 3, 32)
    steps[:, 2] *= 100
    found = Int8Linear(linear.weight, linear.bias)(steps), Int8Lstm(lstm)(steps)[0]
    for ours, theirs in zip(found, (linear(steps), lstm(steps)[0]), strict=True):
        torch.testing.assert_close(ours[:, :2], theirs[:, :2], atol=0.03, rtol=0)


@needs_int8
def test_int8_parses_plain_sentences_alike_pickles_and_leaves_the_model_as_it_was(model):
    before = repr(model.network)
    quantized = pickle.loads(pickle.dumps(predictor(model, "int8")))
    assert "Int8" in repr(quantized.network) and repr(model.network) == before
    assert quantized(SENTENCES) == predictor(model, "float32")(SENTENCES)


@pytest.mark.skipif(not torch.ops.mkldnn._is_mkldnn_bf16_supported(), reason="cannot be emulated")
def test_bfloat16_parses_plain_sentences_alike(model, monkeypatch):
    monkeypatch.setattr(precision, "has_bfloat16", lambda device: True)
    assert predictor(model, "bfloat16")(SENTENCES) == predictor(model, "float32")(SENTENCES)


@pytest.mark.parametrize(
    ("name", "message"),
    [("int8", "no instructions"), ("bfloat16", "no instructions"), ("int4", "not a precision")],
)
def test_a_precision_that_the_hardware_lacks_is_refused(model, monkeypatch, name, message):
    monkeypatch.setattr(precision, "has_bfloat16", lambda device: False)
    monkeypatch.setattr(precision, "has_int8", lambda device: False)
    with pytest.raises(AmtoolError, match=message):
        for_parsing(model.network, name)
