"""Output depends on the input alone: not on hashing, on the jobs or on the size of a batch."""

import json
import os
import subprocess
import sys

from amtool.graphs.declarations import BANKS

RUN_ALL = """
import json, sys
from amtool.cli import main
for arguments in json.loads(sys.argv[1]):
    assert not main(arguments, standalone_mode=False), arguments
"""


def outputs(folder, fixtures, model, *, seed, jobs, batch_size):
    """Every file that the commands write, all in one process."""
    commands = []
    for bank in sorted(BANKS.keys() & {path.name for path in fixtures.iterdir()}):
        gold = next(fixtures.glob(f"{bank}/dev.*"))
        out = bank + gold.suffix
        commands.append(["decompose", gold, "-o", f"{bank}.amconll", "--report", f"{bank}.report"])
        if bank == "eds":
            commands[-1] += ["--jobs", jobs]
            commands.append(["parse", gold, "-m", model, "-o", out, "--batch-size", batch_size])
        else:  # the trees of a bank, with labels that are partly wrong
            commands.append(["postprocess", f"{bank}.amconll", "-o", f"whole-{out}"])
            commands.append(["convert", f"whole-{out}", "--label-map", "wrong.toml", "-o", out])
        commands.append(["evaluate", gold, out, "--by-label", "--json", "-o", f"{bank}.scores"])
        commands.append(["diagnose", gold, out, "--json", "-o", f"{bank}.json"])
        commands[-1] += ["--min-count", 1, "--html", f"{bank}.html"]
    folder.mkdir()
    (folder / "wrong.toml").write_text(
        '"{1}ARG2" = "*ARG1"\nRSTR = "ACT-arg"\nobj = ["nsubj", "SUBJ"]'
    )
    given = json.dumps([list(map(str, command)) for command in commands])
    environment = os.environ | {"PYTHONHASHSEED": str(seed)}
    subprocess.run([sys.executable, "-c", RUN_ALL, given], cwd=folder, env=environment, check=True)
    return {path.name: path.read_text("utf-8") for path in folder.iterdir()}


def test_two_runs_that_share_only_their_input_write_the_same(fixtures, tiny_model, tmp_path):
    one = outputs(tmp_path / "one", fixtures, tiny_model, seed=1, jobs=1, batch_size=1)
    other = outputs(tmp_path / "other", fixtures, tiny_model, seed=2, jobs=2, batch_size=32)
    assert {"eds.mrp", "amr.html", "tut.scores"} < one.keys()
    assert one == other
