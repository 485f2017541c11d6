import torch
from torch import nn

from amtool.network.bilstm import Layer
from amtool.network.padding import Padding


def test_a_layer_over_a_padded_batch_is_torchs_bilstm_over_each_sentence():
    torch.manual_seed(0)
    layer, reference = Layer(5, 4), nn.LSTM(5, 4, bidirectional=True)
    reverse = {f"{name}_reverse": w for name, w in layer.leftward.lstm.state_dict().items()}
    reference.load_state_dict(layer.rightward.lstm.state_dict() | reverse)
    lengths = [3, 7, 1, 4]
    vectors, padding = torch.randn(sum(lengths), 5), Padding.of(torch.tensor(lengths))
    expected = torch.cat([reference(sentence)[0] for sentence in vectors.split(lengths)])
    torch.testing.assert_close(layer(vectors, padding, padding.mirrored()), layer.norm(expected))


def test_dropout_hides_the_same_features_all_along_a_sentence():
    torch.manual_seed(0)
    kept = Padding.of(torch.tensor([3, 2])).dropout(torch.ones(5, 50), 0.5, training=True)
    assert kept.unique().tolist() == [0, 2]
    assert [row.equal(kept[0]) for row in kept] == [True, True, True, False, False]
