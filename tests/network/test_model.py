import json

import pytest
import torch

from amtool import formats
from amtool.graphbanks import get_graphbank
from amtool.graphbanks.pipeline import Pipeline
from amtool.inference.outputs import OutputVocabulary, TrainingSentence
from amtool.network import losses
from amtool.network.inputs import InputVocabulary
from amtool.network.model import Network
from amtool.network.targets import Target, Targets
from amtool.training.presets import settings_for
from tests.properties import inflected


@pytest.fixture(scope="module")
def trees(fixtures):
    outcomes = map(
        Pipeline("eds").decompose, map(inflected, formats.read(fixtures / "eds/train.mrp"))
    )
    return [
        TrainingSentence(outcome.sentence.tokens, outcome.sentence.tree) for outcome in outcomes
    ]


def random_network(trees, config, *, spans=True, **overrides):
    """A network with no weight at zero, and a function that gives its loss on some trees."""
    everything = settings_for("fast", config, overrides)
    settings = everything.network
    inputs = InputVocabulary.of((token for tree in trees for token in tree.tokens), settings)
    outputs = OutputVocabulary.of(trees, get_graphbank("eds" if spans else "dm"), settings)
    torch.manual_seed(0)
    network = Network(inputs, [outputs], settings).eval()
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.2)

    def loss(batch):
        words = inputs.batch([inputs.encode(tree.tokens, artificial_root=True) for tree in batch])
        gold = Targets.of([Target.of(tree, outputs) for tree in batch])
        return losses.loss(network.scorers(0), network(words, 0), gold, everything.training)

    return network, loss


PAPER = {"architecture": "paper", "arc_loss": "hinge", "tagger_loss": "mean"}


@pytest.mark.parametrize("overrides", [{}, PAPER])
def test_padding_does_not_change_the_loss(trees, tiny_config, overrides):
    _, loss = random_network(trees, tiny_config, **overrides)
    torch.testing.assert_close(loss(trees), sum(loss([tree]) for tree in trees), rtol=1e-5, atol=0)


@pytest.mark.parametrize("overrides", [{}, {"spans": False}, PAPER])
def test_the_loss_reaches_every_weight(trees, tiny_config, overrides):
    network, loss = random_network(trees, tiny_config, **overrides)
    loss(trees).backward()
    for name, weight in network.named_parameters():
        assert weight.grad.isfinite().all() and weight.grad.any(), name


def test_supertags_and_templates_past_the_limit_leave_the_loss_finite(trees, tiny_config):
    _, loss = random_network(trees, tiny_config, max_supertags=2, max_templates=1, max_words=3)
    assert loss(trees).isfinite()


def test_the_output_vocabulary_survives_json(trees):
    vocabulary = OutputVocabulary.of(trees, get_graphbank("eds"), settings_for().network)
    assert vocabulary.bundles and vocabulary.usage.labels
    assert OutputVocabulary.from_dict(json.loads(json.dumps(vocabulary.to_dict()))) == vocabulary
