"""Compare the bundled models with a short run of each preset: score, speed, size, time to train.

    OMP_NUM_THREADS=1 python -m benchmarks.presets data/eds --vectors en_core_web_md

The presets learn from the same small sample of the corpus. Times are CPU time.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import click

from amtool import formats
from amtool.graphs.graph import Sentence
from amtool.model.locating import bundled_models
from amtool.model.parser import Parser
from amtool.scoring import Options, evaluate
from amtool.scoring.smatch import QUICK

# Each run takes minutes on one core, so the slower presets get fewer epochs.
EPOCHS = {"fast": 12, "frozen": 6, "accurate": 2, "paper-glove": 6, "paper-bert": 4}
# A small corpus needs small batches, to get enough updates.
SHORT_RUN = ["--set=dev_sentences=50", "--set=min_batches=150", "--device=cpu", "--jobs=1"]
PATH = click.Path(path_type=Path)


@click.command(help=__doc__)
@click.argument("corpus", type=PATH)
@click.option("--vectors", required=True, help="For paper-glove.")
@click.option("--encoder", default="FacebookAI/roberta-base", show_default=True)
@click.option("--sentences", default=1000, show_default=True, help="To train on.")
@click.option("-o", "--output", type=PATH, default="runs/presets", show_default=True)
def main(corpus: Path, vectors: str, encoder: str, sentences: int, output: Path) -> None:
    train, dev, test = (next(corpus.glob(f"{split}.*")) for split in ("train", "dev", "test"))
    output.mkdir(parents=True, exist_ok=True)
    whole = list(formats.read(train))
    sample = whole[:: max(len(whole) // sentences, 1)][:sentences]
    formats.write(sample, output / "train.mrp", format="mrp")
    gold = list(formats.read(test))
    options = {"fast": [], "paper-glove": [f"--vectors={vectors}"]}

    click.echo("| Model | Smatch | Tokens a second | Size | Training |")
    click.echo("|---|---|---|---|---|")
    for preset, epochs in EPOCHS.items():
        arguments = [f"--train={output}/train.mrp", f"--dev={dev}", f"--epochs={epochs}"]
        arguments += [f"--preset={preset}", *options.get(preset, [f"--encoder={encoder}"])]
        minutes = _minutes_to_train(arguments, output / preset)
        click.echo(_row(output / preset, gold, f"{epochs} epochs, {minutes:.0f} min"))
    for folder in bundled_models().values():
        click.echo(_row(folder, gold, "None"))


def _minutes_to_train(arguments: list[str], folder: Path) -> float:
    command = [sys.executable, "-m", "amtool", "train", f"--output={folder}", "--force"]
    before = os.times()
    subprocess.run([*command, *SHORT_RUN, *arguments], check=True)
    after = os.times()
    used = after.children_user + after.children_system
    return (used - before.children_user - before.children_system) / 60


def _row(folder: Path, gold: list[Sentence], training: str) -> str:
    parser = Parser.load(folder, task="eds")
    start = time.process_time()
    parsed = list(parser.parse(gold, graphs=True))
    speed = sum(len(s.tokens or ()) for s in parsed) / (time.process_time() - start)
    # Proving the best mapping of a poor parse takes long, and adds little.
    totals = evaluate(gold, parsed, "eds", options=Options(budget=QUICK)).totals
    score = f"{100 * (totals['smatch'].f1 or 0):.1f}"
    size = sum(file.stat().st_size for file in folder.rglob("*")) / 1e6
    cells = [f"`{folder.name}`", score, f"{speed:,.0f}", f"{size:,.0f} MB", training]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    main()
