"""How much of a dev set a parser could learn from a training set, given the trees of both.

    python benchmarks/coverage.py train.amconll dev.amconll -o learnable.amconll
    amtool postprocess learnable.amconll | amtool evaluate DEV_CORPUS -

Prints the share of dev supertags that occur in train. It also writes the *learnable* dev trees:
each supertag and lexical template that train lacks is replaced by the nearest one that it has.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache

import click

from amtool import formats
from amtool.algebra import IGNORED, NO_HEAD, Constant, Entry, term_type
from amtool.decomposition.reachability import reachable
from amtool.decomposition.templates import expand, templates_for
from amtool.errors import AlgebraError
from amtool.graphs.graph import Sentence, Token


class Inventory:
    """The supertags and templates of a training set."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        entries = [entry for sentence in sentences for entry in sentence.tree or ()]
        self.supertags = Counter(entry.supertag for entry in entries if entry.supertag)
        self.templates = Counter(entry.lexical_label for entry in entries if entry.lexical_label)

    def learnable(self, sentence: Sentence) -> Sentence:
        """The sentence with a tree that is well-typed, and made only of known parts."""
        tree = list(sentence.tree or ())
        tokens = [*(sentence.tokens or ()), Token("")]
        for position in range(len(tree)):
            if (gold := tree[position].supertag) and gold not in self.supertags:
                tree = next(self._repairs(tree, position, gold))
        for position, entry in enumerate(tree):
            if entry.supertag and entry.supertag.lexical is not None:
                template = self._template(entry.lexical_label, tokens[position])
                tree[position] = entry._replace(lexical_label=template)
        return replace(sentence, tree=tuple(tree))

    def _repairs(self, tree: list[Entry], position: int, gold: Constant) -> Iterator[list[Entry]]:
        """Well-typed trees with a known supertag at `position`, the most faithful first.

        If no known supertag has a type that fits, the token goes, with all that is under it.
        """
        parts = _parts(gold)
        nearest = sorted(
            (tag for tag in self.supertags if tag.type == gold.type),
            key=lambda tag: ((_parts(tag) - parts) + (parts - _parts(tag))).total(),
        )
        for tag in nearest:
            yield _with(
                tree, position, tree[position]._replace(supertag=tag, spans=(), properties=())
            )
        while position != NO_HEAD:
            pruned = _without(tree, position)
            try:
                term_type(tuple(pruned))
                yield pruned
            except AlgebraError:
                position = tree[position].head
        yield [IGNORED] * len(tree)

    def _template(self, gold: str | None, token: Token) -> str:
        label = (gold and expand(gold, token)) or token.form
        for template in templates_for(label, token):
            if template in self.templates:
                return template
        labels = {t: found for t in self.templates if (found := expand(t, token))}
        return max(labels, key=lambda t: SequenceMatcher(None, label, labels[t]).quick_ratio())


def _with(tree: list[Entry], position: int, entry: Entry) -> list[Entry]:
    return [*tree[:position], entry, *tree[position + 1 :]]


def _without(tree: list[Entry], position: int) -> list[Entry]:
    below = reachable([position], ((entry.head, token) for token, entry in enumerate(tree)))
    return [IGNORED if token in below else entry for token, entry in enumerate(tree)]


@cache
def _parts(tag: Constant) -> Counter[object]:
    names = dict(enumerate(tag.labels)) | {node: f"<{source}>" for source, node in tag.slots}
    edges = [(names[a], names[b], label) for a, b, label in tag.edges]
    return Counter([("root", names[0]), *names.values(), *edges])


@click.command(help=__doc__)
@click.argument("train")
@click.argument("dev")
@click.option("-o", "--output", required=True, help="Where to write the learnable trees.")
def main(train: str, dev: str, output: str) -> None:
    known = Inventory(formats.read(train))
    sentences = list(formats.read(dev))
    tags = [entry.supertag for s in sentences for entry in s.tree or () if entry.supertag]
    seen = sum(tag in known.supertags for tag in tags)
    click.echo(f"train has {len(known.supertags)} supertags and {len(known.templates)} templates")
    click.echo(f"dev supertags that occur in train: {seen / len(tags):.2%}")
    formats.write(map(known.learnable, sentences), output, format="amconll")


if __name__ == "__main__":
    main()
