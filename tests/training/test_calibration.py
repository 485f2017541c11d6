import pytest

from amtool import formats
from amtool.model.parser import Parser
from scripts.bundle.confidence import quality


def test_the_bundled_confidence_tells_right_edges_from_wrong_ones(data):
    gold = list(formats.read(data / "corpora/eds/test.mrp.gz"))[:300]
    edges, nodes, _ = quality(gold, list(Parser.load(confidence=True).parse(gold)))
    assert min(edges.auroc, nodes.auroc) > 0.8
    assert max(edges.error, nodes.error) < 0.05


def test_the_confidence_does_not_depend_on_the_batch(fixtures):
    parser, gold = Parser.load(confidence=True), list(formats.read(fixtures / "eds/dev.mrp"))
    alone, together = (
        [
            chance
            for each in parser.parse(gold, batch_size=size)
            for chance in each.graph.confidence.edges
        ]
        for size in (1, 64)
    )
    assert alone == pytest.approx(together, abs=2e-4)
