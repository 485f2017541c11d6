from types import SimpleNamespace

import pytest

from amtool.display.findings import Findings


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["runs/dev-out.mrp.gz"], ["dev-out"]),
        (["eds-dev-old.mrp", "eds-dev-odd.mrp"], ["old", "odd"]),
        (["out.sdp", "out-2.sdp"], ["out", "out-2"]),
        (["runs/fast/dev.mrp", "runs/slow/dev.mrp"], ["fast", "slow"]),
        (["out.mrp", "out.amr"], ["out.mrp", "out.amr"]),
        (["out.mrp", "out.mrp"], ["out.mrp (1)", "out.mrp (2)"]),
    ],
)
def test_systems_get_short_names_that_tell_them_apart(paths, names):
    assert Findings(SimpleNamespace(systems=paths)).names == names
