import torch
from torch import nn

from amtool.network.empty_weights import EmptyWeights


def test_a_fill_that_draws_until_it_is_in_bounds_still_draws():
    """ModernBERT is initialised so. If its draws were skipped, the loop might never end."""
    weight = torch.full((100,), torch.nan)
    with EmptyWeights({}, "cpu"):
        nn.init.trunc_normal_(weight)
    assert weight.abs().le(2).all()
