"""How many nodes the AMR aligner puts on a token that gold alignments give them.

    amtool preprocess train.amr --aligner aligner.json -o /dev/null
    python benchmarks/amr_alignment.py aligner.json gold.json CORPUS...

The gold file is LEAMR's (Blodgett and Schneider 2021): by sentence id, groups of `tokens`, which
count the text's words from 0, and of `nodes`, where `1.2` is the top's second branch. The CORPUS
files hold those sentences. Concepts and constants both count.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import penman

from amtool import formats
from amtool.formats.penman.alignments import addresses
from amtool.graphbanks.amr.draft import constant
from amtool.graphbanks.pipeline import Pipeline
from amtool.graphs.graph import AlignedGraph, Graph, Sentence


def hits(sentence: Sentence, layout: str, groups: list[dict[str, Any]]) -> Iterator[bool]:
    """For each node that has gold tokens, whether it is on one of them."""
    assert sentence.graph and sentence.aligned and sentence.tokens and sentence.text
    words = [word.span() for word in re.finditer(r"\S+", sentence.text)]
    gold: dict[str, list[int]] = {}
    for group in groups:
        for address in group["nodes"]:
            gold.setdefault(address, []).extend(group["tokens"])
    for address, place, _ in addresses(layout):
        if address in gold:
            span = sentence.tokens[_token(sentence.graph, sentence.aligned, *place)].span
            assert span
            yield any(words[word][0] <= span.start < words[word][1] for word in gold[address])


def _token(graph: Graph, aligned: AlignedGraph, node: int, position: int | None) -> int:
    """A constant that has no node of its own is part of a name or a date, and on its token."""
    if position is not None:
        role, value = graph.nodes[node].properties[position]
        for source, target, label in aligned.edges:
            if (source, label, aligned.nodes[target].label) == (node, role, constant(value)):
                return aligned.nodes[target].token
    return aligned.nodes[node].token


@click.command(help=__doc__)
@click.argument("aligner", type=Path)
@click.argument("gold", type=Path)
@click.argument("corpora", nargs=-1, required=True)
def main(aligner: Path, gold: Path, corpora: tuple[str, ...]) -> None:
    pipeline = Pipeline.from_dict(json.loads(aligner.read_text("utf-8")))
    alignments = json.loads(gold.read_text("utf-8"))
    results: list[bool] = []
    for corpus in corpora:
        trees = penman.iterparse(Path(corpus).read_text("utf-8"))
        for sentence, tree in zip(formats.read(corpus), trees, strict=True):
            if groups := alignments.get(sentence.id):
                results += hits(
                    pipeline.preprocess(sentence), penman.format(penman.Tree(tree.node)), groups
                )
    share = sum(results) / len(results)
    click.echo(f"{sum(results)} of {len(results)} nodes are on a gold token: {share:.2%}")


if __name__ == "__main__":
    main()
