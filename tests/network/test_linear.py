import pytest
import torch
from torch import nn

from amtool.network import linear
from amtool.network.linear import ROW_STEP, Linear


@pytest.mark.parametrize("shape", [(0,), (5,), (ROW_STEP,), (7, 31)])
def test_padding_changes_no_result_and_no_gradient(shape):
    torch.manual_seed(0)
    plain, padded = nn.Linear(16, 8), Linear(16, 8)
    padded.load_state_dict(plain.state_dict())
    vectors = torch.randn(*shape, 16, requires_grad=True)

    def run(layer):
        with torch.autocast("cpu", torch.bfloat16):
            result = layer(vectors).relu_()
        return result, torch.autograd.grad(result.sum(), [vectors, *layer.parameters()])

    torch.testing.assert_close(run(padded), run(plain), rtol=0.02, atol=0.02)


@pytest.mark.parametrize("rows", [1, 2 * ROW_STEP + 1, 5 * ROW_STEP])
def test_a_wide_layer_gives_the_same_in_parsing_as_in_training(rows):
    torch.manual_seed(0)
    layer, vectors = Linear(8, 40), torch.randn(rows, 8)
    with torch.inference_mode():
        parsing = layer(vectors)
    torch.testing.assert_close(parsing, layer(vectors).detach())


def test_batches_of_like_size_share_a_kernel_in_bfloat16(monkeypatch):
    shapes = set()

    def recording(rows, *weights):
        shapes.add(rows.shape)
        return nn.functional.linear(rows, *weights)

    monkeypatch.setattr(linear, "linear", recording)
    layer = Linear(4, 4)
    with torch.autocast("cpu", torch.bfloat16):
        for count in range(1, 2 * ROW_STEP + 1):
            layer(torch.ones(count, 4))
    assert len(shapes) == 2
