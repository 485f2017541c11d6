"""What holds of every graphbank."""

from pathlib import Path

import pytest

from amtool import formats
from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.graphs.declarations import BANKS
from amtool.scoring import main_score

FOLDERS = {folder.name for folder in (Path(__file__).parents[2] / "fixtures").iterdir()}


@pytest.mark.parametrize("name", sorted(BANKS.keys() & FOLDERS))
def test_the_fixtures_are_restored_from_their_trees(fixtures, tmp_path, name):
    corpus = [each for path in sorted(fixtures.glob(f"{name}/*")) for each in formats.read(path)]
    assert {sentence.graphbank for sentence in corpus} == {name}
    outcomes = list(map(Pipeline(name).fit(corpus).decompose, corpus))
    assert {outcome.status for outcome in outcomes} == {"exact"}
    formats.write((outcome.sentence for outcome in outcomes), tmp_path / "trees", format="amconll")
    restored = list(map(postprocess, formats.read(tmp_path / "trees")))
    assert main_score(corpus, restored, name) == 1
