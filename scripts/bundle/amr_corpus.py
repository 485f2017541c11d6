"""The bundled models' AMR corpus: public gold and silver graphs, brought to one convention.

The sources differ in age and in quality. A parser learns their slips as readily as their sense, so
a silver graph is left out if it shows one.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from itertools import chain
from pathlib import Path

from amtool import formats
from amtool.graphbanks.amr.english import is_frame
from amtool.graphs.graph import Node, Sentence

PRINCE, BIO = "corpora/amr-little-prince", "corpora/amr-bio"
GOLD = (
    *(f"{PRINCE}/train.amr", f"{BIO}/train.amr", "extra/qald.amr"),
    *(f"extra/amr/gold/{name}.amr.gz" for name in ("guidelines", "dictionary", "dialogue")),
    *(f"extra/amr/gold/{name}.amr.gz" for name in ("scout", "tempqa", "bio-papers", "bio-extra")),
)
# The first three are published as gold, but were converted by rule or begun by a parser.
SILVER = (
    *(f"extra/amr/gold/{name}.amr.gz" for name in ("minecraft", "checklist", "bio-bel")),
    *(f"extra/amr/silver/{name}.amr.gz" for name in ("stsb", "mrpc", "sick")),
    *(f"extra/amr/silver/{name}.amr.gz" for name in ("recipes", "arguments")),
)
TEST_SETS = {
    "*The Little Prince*, test": f"{PRINCE}/test.amr",
    "News: the MRP 2019 sample": "samples/amr.amr",
    "Biomedical papers: Bio AMR, dev": f"{BIO}/dev.amr",
}
ROLESETS = ("lexicons/propbank-amr-frames-arg-descr.txt", "lexicons/propbank-rolesets.tsv")

# One silver graph in this many is trained on to the end, since no gold graph is of news.
REHEARSED = 8

# What the Minecraft dialogues infer from the game, with no word to say it.
_UNSAID = ("confirm-01", "request-confirmation-91", "be-destined-for-91", "instead-of-91")
_MODES = frozenset({"imperative", "expressive"})
_NUMBERED = re.compile(r"(ARG|op|snt)\d+")
_ROLE = re.compile(rf"{_NUMBERED.pattern}|(?!rel$|snt$|mode$|consists$)[a-z]+(-[a-z]+)*")


def lay_out(data: Path, target: Path) -> None:
    """Write train, silver, dev, test and test-ood into `target`, but for those that are there."""
    rolesets = read_rolesets(data / name for name in ROLESETS)

    def read(*names: str) -> Iterator[Sentence]:
        for name in names:
            yield from formats.read(data / name, graphbank="amr")

    def updated(names: Iterable[str]) -> Iterator[Sentence]:
        return (in_current_style(sentence, rolesets) for sentence in read(*names))

    def silver(*, rehearsed: bool) -> Iterator[Sentence]:
        sound = (sentence for sentence in updated(SILVER) if not slip_in(sentence, rolesets))
        return (s for at, s in enumerate(sound) if (at % REHEARSED == 0) == rehearsed)

    gold = (sentence for sentence in updated(GOLD) if not _has_stray_roleset(sentence, rolesets))
    splits = {
        "train": chain(gold, silver(rehearsed=True)),
        "silver": silver(rehearsed=False),
        "dev": updated([f"{PRINCE}/dev.amr", f"{BIO}/dev.amr"]),
        "test": read(f"{PRINCE}/test.amr"),
        "test-ood": read("samples/amr.amr"),
    }
    target.mkdir(parents=True, exist_ok=True)
    for split, sentences in splits.items():
        if not (path := target / f"{split}.amr").exists():
            formats.write(sentences, path, format="penman")


def read_rolesets(paths: Iterable[Path]) -> frozenset[str]:
    """The rolesets, such as `run-02`, that start the lines of some files."""
    lines = (line for path in paths for line in path.read_text("utf-8").splitlines())
    return frozenset(filter(is_frame, (line.split()[0] for line in lines if line.strip())))


def in_current_style(sentence: Sentence, rolesets: Set[str]) -> Sentence:
    """Drop `:wiki`, which few of the graphs have, and number the frames that PropBank has gained.

    Before a verb was in PropBank, AMR gave it the sense 00.
    """

    def updated(node: Node) -> Node:
        numbered = re.sub(r"-00$", "-01", node.label or "")
        return node._replace(
            label=numbered if numbered in rolesets else node.label,
            properties=tuple(pair for pair in node.properties if pair[0] != "wiki"),
        )

    assert sentence.graph
    nodes = tuple(map(updated, sentence.graph.nodes))
    return replace(sentence, graph=replace(sentence.graph, nodes=nodes))


def slip_in(sentence: Sentence, rolesets: Set[str]) -> str | None:
    """Say what shows a sentence's graph to be a poor example of AMR, if anything does."""
    graph = sentence.graph
    assert graph
    labels = [node.label or "" for node in graph.nodes]
    numbered = Counter((e.source, e.label) for e in graph.edges if _NUMBERED.fullmatch(e.label))
    modes = {value for node in graph.nodes for role, value in node.properties if role == "mode"}
    if _has_stray_roleset(sentence, rolesets):
        return "a roleset that PropBank lacks"
    if any(count > 1 for count in numbered.values()):
        return "a role that is filled twice"
    if any(role.startswith("ARG") and not is_frame(labels[node]) for node, role in numbered):
        return "arguments without a roleset"
    if not all(_ROLE.fullmatch(edge.label) for edge in graph.edges) or not modes <= _MODES:
        return "a role that AMR lacks"
    if any(label != label.lower() for label in labels):
        return "a concept with a capital"
    if (sentence.id or "").startswith("minecraft") and any(map(labels.__contains__, _UNSAID)):
        return "a concept that no word says"
    return None


def _has_stray_roleset(sentence: Sentence, rolesets: Set[str]) -> bool:
    """A parser invents some, such as `brown-02`, and others have been renumbered since 2015."""
    assert sentence.graph
    frames = filter(is_frame, (node.label or "" for node in sentence.graph.nodes))
    return any(frame not in rolesets and not frame.endswith("-00") for frame in frames)
