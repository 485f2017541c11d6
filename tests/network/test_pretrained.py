import shutil

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from amtool.errors import AmtoolError
from amtool.network.pieces import cover
from amtool.network.pretrained import Transformer
from amtool.training.presets import settings_for
from tests.encoders import KINDS, edit_config

WORDS = ["The", "cats", "sing"]


def load(folder, **overrides):
    overrides = {"encoder": str(folder), "layer_bands": 0, **overrides}
    return Transformer.load(settings_for(overrides=overrides).network)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("pooling", ["first", "last", "mean"])
def test_a_word_pools_the_states_of_its_own_pieces(encoders, kind, pooling):
    encoder = load(encoders[kind], pooling=pooling)
    text = " " + " ".join(WORDS)
    encoded = encoder.split.tokenizer(text, return_tensors="pt")
    layers = encoder.model(**encoded, output_hidden_states=True).hidden_states[1:]
    states = torch.stack(layers, dim=2)[0]
    own = [[at for at, word in enumerate(encoded.word_ids()) if word == n] for n in range(3)]
    assert max(map(len, own)) > 1
    pool = {"first": lambda x: x[0], "last": lambda x: x[-1], "mean": lambda x: x.mean(0)}[pooling]
    torch.testing.assert_close(encoder([WORDS]), torch.stack([pool(states[at]) for at in own]))


@pytest.mark.parametrize("kind", KINDS)
def test_odd_words_and_long_sentences_get_a_vector_each_whatever_the_batch(encoders, kind):
    encoder = load(encoders[kind])
    sentences = [["\u200b", "😀", "x" * 500, "</s>", "[SEP]"], WORDS * 40, ["cat"]]
    together = encoder(sentences)
    assert together.shape == (126, 3, 16)
    torch.testing.assert_close(together, torch.cat([encoder([words]) for words in sentences]))


@pytest.mark.parametrize(
    ("kind", "changes", "skips_padding"),
    [
        *((kind, {}, True) for kind in KINDS),
        ("sentencepiece", {"model_type": "camembert"}, True),
        ("wordpiece", {"is_decoder": True}, False),
    ],
)
def test_leaving_out_the_padding_changes_no_vector(
    encoders, tmp_path, monkeypatch, kind, changes, skips_padding
):
    edit_config(shutil.copytree(encoders[kind], tmp_path / kind), **changes)
    encoder, sentences, rows = load(tmp_path / kind), [["cat"], WORDS * 9, WORDS], []
    feed_forward = encoder.model.encoder.layer[0].output.LayerNorm
    feed_forward.register_forward_pre_hook(lambda _, given: rows.append(given[0][..., 0].numel()))
    monkeypatch.setattr("amtool.network.unpadded._BLOCK", 6)
    monkeypatch.setattr("amtool.network.unpadded._STEP", 3)
    found, mask = encoder(sentences), encoder.split(sentences).mask
    assert (sum(rows) < mask.sum() + 3) == skips_padding
    assert set(rows) <= {3, 6} or not skips_padding
    with torch.inference_mode():  # which may multiply by another library
        parsing = encoder(sentences)
    monkeypatch.setattr("amtool.network.pretrained.has_bert_layers", lambda config: False)
    torch.testing.assert_close([found, parsing], [encoder(sentences)] * 2)


@pytest.mark.parametrize("kind", KINDS)
def test_a_word_that_spells_a_special_token_is_text(encoders, kind):
    split = load(encoders[kind]).split
    pieces = split([[split.tokenizer.sep_token]]).pieces[0].tolist()
    assert split.tokenizer.sep_token_id not in pieces[:-1]


@pytest.mark.parametrize("kind", KINDS)
def test_the_lower_layers_alone_give_what_they_gave_in_the_whole(encoders, kind):
    whole, lower = load(encoders[kind]), load(encoders[kind], encoder_layers=2)
    torch.testing.assert_close(lower([WORDS]), whole([WORDS])[:, :2])


@given(st.integers(1, 200), st.integers(1, 40))
def test_windows_cover_each_piece_once_and_with_context(length, room):
    windows = cover(length, room)
    assert [piece for _, own in windows for piece in own] == list(range(length))
    for start, own in windows:
        for piece in own:
            assert piece - start >= min(piece, room // 4)
            assert start + room - 1 - piece >= min(length - 1 - piece, room // 4)


@pytest.mark.parametrize(("top", "expected"), [(0, set()), (2, {"1", "2"})])
def test_only_the_top_layers_are_tuned(encoders, top, expected):
    weights = load(encoders["bpe"], tuned_layers=top).named_parameters()
    assert {name.split(".")[3] for name, weight in weights if weight.requires_grad} == expected


def test_an_encoder_that_cannot_be_loaded_is_one_line(tmp_path):
    with pytest.raises(AmtoolError, match="cannot load the encoder") as error:
        load(tmp_path)
    assert "\n" not in str(error.value)
