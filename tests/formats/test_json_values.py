import json

import numpy as np
import pytest

from amtool.formats.json_values import dump


@pytest.mark.parametrize(
    "value",
    [
        ['a "café"\n', 0.25, 10**30, True, {}, {"in": []}],
        np.str_("owls"),
        np.float64(0.5),
        float("nan"),
        [float("-inf")],
    ],
)
def test_a_value_is_spelled_as_the_standard_library_spells_it(value):
    assert dump({"key": value}) == json.dumps({"key": value}, ensure_ascii=False)
