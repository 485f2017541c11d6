"""The classes that one task's scorers choose from: supertags, edge labels, templates, bundles.

They are collected from the training trees and stored with the model. A class's position in its list
is its index in the network's scores.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from amtool.algebra import (
    IGNORE,
    ROOT,
    Constant,
    Entry,
    Properties,
    Tree,
    format_graph,
    parse_constant,
    parse_type,
)
from amtool.decomposition.templates import expand, templates_for
from amtool.decomposition.trees import token_at
from amtool.graphbanks import Graphbank
from amtool.graphs.graph import Token
from amtool.inference.usage import Usage
from amtool.settings import NetworkSettings

UNKNOWN_KIND = 0
MAX_BUNDLES = 1000


class TrainingSentence(NamedTuple):
    """A training sentence."""

    tokens: tuple[Token, ...]
    tree: Tree


class Supertag(NamedTuple):
    """A class of the supertagger. Words and the artificial root share none but ⊥."""

    constant: Constant | None
    at_root: bool = False


BOTTOM = Supertag(None)


@dataclass(frozen=True)
class OutputVocabulary:
    """The numbered output classes of one task.

    Attributes:
        supertags: ⊥ comes first, and those of one type are neighbours.
        labels: The labels of tree edges.
        templates: The templates of lexical labels.
        kinds: The sorts of node whose spans are learned, as `node_kinds` names them, after "" for
            an unknown one. Empty for a task with no spans.
        seen: For a word or lemma in lower case, the templates that were right for it in training.
        bundles: The sets of properties that a node can have, the empty one first. Empty if the task
            predicts none.
        usage: The lexical labels that each word had in training.
    """

    supertags: Sequence[Supertag]
    labels: Sequence[str]
    templates: Sequence[str]
    kinds: Sequence[str]
    seen: Mapping[str, Sequence[int]]
    bundles: Sequence[Properties] = ()
    usage: Usage = field(default_factory=Usage)

    @staticmethod
    def of(
        gold: Sequence[TrainingSentence],
        bank: Graphbank,
        settings: NetworkSettings,
        variants: Sequence[TrainingSentence] = (),
    ) -> "OutputVocabulary":
        """Collect the classes of a training corpus.

        Args:
            gold: The training sentences.
            settings: Gives how many of the most frequent supertags and templates are kept.
            variants: Augmented sentences. They count towards supertags and edge labels, but not
                towards templates, bundles or what a word licenses.
        """
        sentences = [*gold, *variants]
        tags = Counter(tag for sentence in sentences for tag in supertags_of(sentence))
        del tags[BOTTOM]
        kept = [tag for tag, _ in tags.most_common(settings.max_supertags)]
        kinds = {kind for tag in kept if tag.constant for kind in node_kinds(tag.constant)}
        labels = {entry.label for sentence in sentences for entry in sentence.tree}
        templates, seen = _template_vocabulary(gold, settings.max_templates)
        entries = (entry for sentence in gold for entry in sentence.tree)
        bundles = Counter(bundle for entry in entries for _, bundle in entry.properties)
        common = [bundle for bundle, _ in bundles.most_common(MAX_BUNDLES)]
        return OutputVocabulary(
            supertags=_by_type(kept),
            labels=sorted(labels | {IGNORE, ROOT} if kept else labels),
            templates=templates,
            kinds=["", *sorted(kinds)] if bank.spans else [],
            seen=seen,
            bundles=[(), *common] if common and bank.spans else [],
            usage=Usage.of(gold, bank.labelling) if kept else Usage(),
        )

    def extended(self, other: "OutputVocabulary") -> "OutputVocabulary":
        """Return the classes of both vocabularies. Supertags, labels and kinds are renumbered."""
        templates = list(dict.fromkeys([*self.templates, *other.templates]))
        index = {template: at for at, template in enumerate(templates)}
        seen = dict(self.seen)
        for key, known in other.seen.items():
            renumbered = (index[other.templates[template]] for template in known)
            seen[key] = sorted({*seen.get(key, ()), *renumbered})
        return OutputVocabulary(
            supertags=_by_type(dict.fromkeys([*self.supertags[1:], *other.supertags[1:]])),
            labels=sorted({*self.labels, *other.labels}),
            templates=templates,
            kinds=sorted({*self.kinds, *other.kinds}),
            seen=seen,
            bundles=list(dict.fromkeys([*self.bundles, *other.bundles])),
            usage=self.usage.extended(other.usage),
        )

    @property
    def has_supertags(self) -> bool:
        """False for a dependency treebank."""
        return len(self.supertags) > 1

    @property
    def artificial_root(self) -> bool:
        return any(supertag.at_root for supertag in self.supertags)

    @cached_property
    def supertag_index(self) -> dict[Supertag, int]:
        return {supertag: index for index, supertag in enumerate(self.supertags)}

    @cached_property
    def label_index(self) -> dict[str, int]:
        return {label: index for index, label in enumerate(self.labels)}

    @cached_property
    def template_index(self) -> dict[str, int]:
        return {template: index for index, template in enumerate(self.templates)}

    @cached_property
    def kind_index(self) -> dict[str, int]:
        return {kind: index for index, kind in enumerate(self.kinds)}

    @cached_property
    def bundle_index(self) -> dict[Properties, int]:
        return {bundle: index for index, bundle in enumerate(self.bundles)}

    def templates_seen(self, token: Token) -> set[int]:
        """Return the templates that were right for the token's form or lemma in training."""
        return {template for key in _keys(token) for template in self.seen.get(key, ())}

    def to_dict(self) -> dict[str, Any]:
        """Return plain data for JSON, from which `from_dict` restores the vocabulary."""
        return {
            "supertags": [
                {"graph": format_graph(constant), "type": str(constant.type), "at_root": at_root}
                for constant, at_root in self.supertags
                if constant
            ],
            "labels": self.labels,
            "templates": self.templates,
            "kinds": self.kinds,
            "seen": self.seen,
            "bundles": self.bundles,
            "usage": self.usage.to_dict(),
        }

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> "OutputVocabulary":
        supertags = [
            Supertag(parse_constant(tag["graph"], parse_type(tag["type"]))[0], tag["at_root"])
            for tag in data["supertags"]
        ]
        return OutputVocabulary(
            [BOTTOM, *supertags],
            labels=data["labels"],
            templates=data["templates"],
            kinds=data["kinds"],
            seen=data["seen"],
            bundles=[tuple((name, value) for name, value in own) for own in data["bundles"]],
            usage=Usage(**data["usage"]),
        )


def _by_type(supertags: Iterable[Supertag]) -> list[Supertag]:
    return [BOTTOM, *sorted(supertags, key=lambda tag: str(tag.constant and tag.constant.type))]


def supertags_of(sentence: TrainingSentence) -> Iterator[Supertag]:
    """Yield the gold supertag of each position of the tree. An ignored token has ⊥."""
    for position, entry in enumerate(sentence.tree):
        if entry.supertag is None or entry.label == IGNORE:
            yield BOTTOM
        else:
            yield Supertag(entry.supertag, at_root=position >= len(sentence.tokens))


def gold_templates(sentence: TrainingSentence) -> Iterator[tuple[int, Token, tuple[str, ...]]]:
    """Yield (position, token, templates) for each position that has a lexical label.

    The templates are all those that give the gold label from the token, the preferred first.
    """
    for position, entry in enumerate(sentence.tree):
        if entry.lexical_label and entry.label != IGNORE and has_lexical_node(entry):
            token = token_at(sentence.tokens, position)._replace(span=None)
            templates = _equivalents(entry.lexical_label, token)
            if templates:
                yield position, token, templates


def has_lexical_node(entry: Entry) -> bool:
    return entry.supertag is not None and entry.supertag.lexical is not None


@lru_cache(maxsize=1 << 14)
def node_kinds(constant: Constant) -> tuple[str, ...]:
    """Name each of a constant's own nodes by its label and its number among those with it.

    Two nodes labelled `udef_q` are `udef_q#0` and `udef_q#1`, and the lexical node is `#0`.
    """
    labels = [constant.labels[node] or "" for node in constant.own_nodes]
    return tuple(f"{label}#{labels[:at].count(label)}" for at, label in enumerate(labels))


@lru_cache(maxsize=1 << 17)
def _equivalents(template: str, token: Token) -> tuple[str, ...]:
    label = expand(template, token)
    return tuple(templates_for(label, token)) if label else ()


def _template_vocabulary(
    sentences: Iterable[TrainingSentence], limit: int
) -> tuple[list[str], dict[str, list[int]]]:
    """The most frequent preferred templates, and which were right for each word and lemma."""
    uses = Counter(
        (token, templates)
        for sentence in sentences
        for _, token, templates in gold_templates(sentence)
    )
    preferred: Counter[str] = Counter()
    for (_, templates), count in uses.items():
        preferred[templates[0]] += count
    index = {template: rank for rank, (template, _) in enumerate(preferred.most_common(limit))}
    seen: dict[str, set[int]] = defaultdict(set)
    for token, templates in uses:
        for key in _keys(token):
            seen[key].update(index[template] for template in templates if template in index)
    return list(index), {key: sorted(known) for key, known in seen.items() if known}


def _keys(token: Token) -> tuple[str, str]:
    return token.form.lower(), (token.lemma or token.form).lower()
