from pathlib import Path

import pytest

from amtool.graphs.graph import Sentence
from amtool.model.folder import load
from amtool.model.locating import find_model
from amtool.model.parser import Parser

FIVE_TASKS = Path(__file__).parents[1] / "promises/format-2/model"
SENTENCES = [Sentence(text="The shy cat wants to eat."), Sentence(text="Ada did not see Tom.")]


@pytest.mark.parametrize("folder", [FIVE_TASKS, find_model("bundled")], ids=["pinned", "bundled"])
def test_a_task_that_is_loaded_alone_parses_as_it_does_in_the_whole_model(folder):
    whole = load(folder)
    assert len(whole.tasks) > 1
    for name in whole.names:
        alone = Parser.load(folder, task=name, device="cpu")
        assert len(alone.model.tasks) == 1
        assert list(alone.parse(SENTENCES)) == list(Parser(whole, name).parse(SENTENCES))
