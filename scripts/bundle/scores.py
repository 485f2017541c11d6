"""The model card's table: the bundled model on news, on other domains and on untidy text."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from amtool import formats
from amtool.graph import Sentence
from amtool.graphbanks.derivation import derive_dm
from amtool.parser import Parser
from amtool.scoring import evaluate
from scripts.bundle.corpora import HELD_OUT, profile
from scripts.bundle.texts import curly, lower_case, unstopped

COLUMNS = {"eds": ("smatch", "edm"), "dm": ("labeled",)}
STYLES: dict[str, Callable[[Sentence], Sentence]] = {
    "in lower case": lower_case,
    "with curly quotes": curly,
    "with no full stop": unstopped,
}


def table(model: Path, corpora: Path) -> Iterator[str]:
    """Lines of Markdown. `corpora` is the folder that `lay_out` wrote."""
    parsers = {bank: Parser.load(model, task=bank) for bank in COLUMNS}
    yield "| Text | Sentences | EDS Smatch | EDS EDM | Derived DM, labelled F |"
    yield "|---|---|---|---|---|"
    for name, eds in _test_sets(corpora / "eds"):
        golds = {"eds": eds, "dm": [derive_dm(sentence) for sentence in eds]}
        cells = [cell for bank in COLUMNS for cell in _scores(parsers[bank], golds[bank], bank)]
        yield f"| {name} | {len(eds):,} | {' | '.join(cells)} |"


def _test_sets(folder: Path) -> Iterator[tuple[str, list[Sentence]]]:
    news, others = (list(formats.read(folder / f"{split}.mrp")) for split in ("test", "test-ood"))
    yield "Wall Street Journal, section 21", news
    for name, style in STYLES.items():
        yield f"The same, {name}", [style(sentence) for sentence in news]
    for name, domain in HELD_OUT.items():
        yield f"{domain} (`{name}`)", [s for s in others if profile(s) == name]
    yield "The questions among those six", [s for s in others if (s.text or "").endswith("?")]


def _scores(parser: Parser, gold: Sequence[Sentence], bank: str) -> list[str]:
    parsed = list(parser.parse(gold, graphs=True))
    totals = evaluate(gold, parsed, bank).totals
    return [f"{100 * (totals[key].f1 or 0):.1f}" for key in COLUMNS[bank]]
