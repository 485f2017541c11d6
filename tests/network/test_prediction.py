import numpy as np
import pytest

from amtool.decomposition.templates import expand
from amtool.graph import Token
from amtool.network.prediction import RIVALS, best_template


def label(templates, word):
    """The label that wins when each template is far likelier than the next."""
    scores = -3.0 * np.arange(max(len(templates), 1), dtype=np.float32)
    return expand(best_template(templates, scores, Token(word)), Token(word))


def test_the_best_template_wins_if_it_fits():
    assert label(["_$LOWER[:-3]$_v_1", "_$LOWER$_n_1"], "Eating") == "_eat_v_1"


def test_templates_that_do_not_fit_the_word_are_passed_over_however_many():
    assert label([*["_$LOWER[:-3]$_v_1"] * 3 * RIVALS, "_$LOWER$_n_1"], "ox") == "_ox_n_1"


@pytest.mark.parametrize("templates", [[], ["$POS$", "$REPL$"]])
def test_a_word_that_no_template_fits_is_copied(templates):
    assert label(templates, "Ox") == "Ox"
