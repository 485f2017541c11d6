"""The rewrite of PSD's coordination, and its inverse."""

from random import Random

import pytest

from amtool.graphbanks import get_graphbank
from amtool.graphs.graph import Edge


def edges(text):
    """`a LABEL bc` is an edge from a to b, and one from a to c. `+` is the label of a member."""
    return sorted(
        Edge(ord(source), ord(target), label.replace("+", "CONJ.member"))
        for sources, label, targets in map(str.split, text.split(";"))
        for source in sources
        for target in targets
    )


@pytest.mark.parametrize(
    ("graph", "tops", "rewritten", "new_tops"),
    [
        pytest.param("c + ab; v ACT-arg ab", "v", "c + ab; v ACT-arg c", "v", id="arguments"),
        pytest.param("c + ab; ab RSTR m", "ab", "c + ab; c RSTR m", "c", id="modifier and tops"),
        pytest.param("c + ab; ab ACT-arg x", "ab", "c + ab; ab ACT-arg x", "c", id="own edges"),
        pytest.param("c + ab; a RSTR m", "a", "c + ab; a RSTR m", "a", id="one member only"),
        pytest.param(
            "c + ab; v ACT-arg a; v PAT-arg b",
            "v",
            "c + ab; v ACT-arg a; v PAT-arg b",
            "v",
            id="unlike labels",
        ),
        pytest.param(
            "c + ab; d + abe; v PAT-arg abe",
            "v",
            "c + ab; d + ce; v PAT-arg d",
            "v",
            id="nested, with edges to the inner members",
        ),
        pytest.param(
            "c + ab; c CM m", "ab", "c + ab; c CM@origin m", "c", id="the conjunction's own edge"
        ),
        pytest.param("c + ab", "c", "c +@top ab", "c", id="a conjunction as the top"),
    ],
)
def test_shared_edges_move_to_the_conjunction_and_back(graph, tops, rewritten, new_tops):
    before, after = (
        (edges(graph), list(map(ord, tops))),
        (edges(rewritten), list(map(ord, new_tops))),
    )
    assert get_graphbank("psd").rewrite(*before) == after
    assert get_graphbank("psd").undo_rewrite(*after) == before


def test_the_rewrite_loses_nothing_of_any_graph():
    random, moved = Random(0), 0
    for _ in range(500):
        found = {}
        for conjunction in random.sample(range(8), 2):
            members = random.sample(range(8), random.randint(2, 3))
            other, label = random.randrange(8), random.choice(["ACT-arg", "RSTR"])
            found |= {(other, member)[:: random.choice([1, 1, -1])]: label for member in members}
            found |= {(conjunction, member): "CONJ.member" for member in members}
        graph = sorted(Edge(*pair, label) for pair, label in found.items())
        tops = sorted(random.sample(range(8), 2))
        rewritten = get_graphbank("psd").rewrite(graph, tops)
        assert get_graphbank("psd").undo_rewrite(*rewritten) == (graph, tops)
        moved += len(rewritten[0]) < len(graph)
    assert moved > 30
