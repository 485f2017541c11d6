import pytest

from amtool.graphs.labels.components import reduced


@pytest.mark.parametrize(
    ("three", "two", "one"),
    [
        ("PREP-RMOD-LOC", "PREP-RMOD", "RMOD"),
        ("DET+DEF-ARG", "DET+DEF-ARG", "ARG"),
        ("TOP-VERB", "TOP-VERB", "TOP"),
        ("APPOSITION-DENOM", "APPOSITION", "APPOSITION"),
        ("COORD2ND+BASE", "COORD2ND+BASE", "COORD2ND+BASE"),
        ("VERB-RMOD+RELCL+REDUC", "VERB-RMOD+RELCL+REDUC", "RMOD+RELCL+REDUC"),
        ("VERB-SUBJ/VERB-INDCOMPL-AGENT", "VERB-SUBJ/VERB-INDCOMPL", "SUBJ/INDCOMPL"),
        ("VERB-INDCOMPL-LOC*LOCUT", "VERB-INDCOMPL*LOCUT", "INDCOMPL*LOCUT"),
        ("VERB-NOVEL-TIME", "VERB-NOVEL", "NOVEL"),
    ],
)
def test_a_label_loses_its_meaning_and_then_its_category(three, two, one):
    assert [reduced(three, size) for size in (3, 2, 1)] == [three, two, one]
    assert reduced(two, 1) == one
