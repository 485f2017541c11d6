import os

import pytest

from amtool.errors import AmtoolError
from amtool.parallel import parallel_map


def test_a_worker_that_dies_is_an_error_with_a_remedy():
    with pytest.raises(AmtoolError, match="fewer --jobs"):
        list(parallel_map(os._exit, [1], jobs=2))
