import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests.decoding.test_fixed_tree import LABELS, TABLE, best_heads, best_typing, checked_type

SCORES = st.floats(-50, 0, width=32) | st.sampled_from([-np.inf, np.nan, -(2.0**100)])


@given(st.data(), st.integers(1, 9), st.integers(1, 6))
def test_scores_with_ties_and_holes_decode_to_a_well_typed_tree(data, size, k):
    arcs, types, labels = (
        data.draw(arrays(np.float32, (size, width), elements=SCORES))
        for width in (size + 1, len(TABLE.types), len(LABELS))
    )
    heads = best_heads(arcs, types.argmax(axis=1) == 0, root=size - 1)
    typing = best_typing(TABLE, heads, size - 1, types, labels, k=k)
    checked_type(TABLE, typing)
    for type, label in zip(*typing[:2], strict=True):
        assert (type == 0) == (LABELS[label] == "IGNORE")
