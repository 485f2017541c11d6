"""Learn a rule table from a corpus. Each step builds on the keys that the earlier ones set.

A key that the table has already, because its user wrote it, is left as it is.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from amtool.decomposition.rules import LEARNED, Rules
from amtool.errors import AlgebraError
from amtool.graphbanks.graphs import sources, survey
from amtool.graphbanks.graphs.alignment import Alignment, align
from amtool.graphbanks.graphs.dictionary import learn_words, silent_words
from amtool.graphbanks.graphs.division import divide
from amtool.graphbanks.graphs.draft import Draft, draft_of
from amtool.graphbanks.graphs.notes import escaped, role_of
from amtool.graphbanks.graphs.owners import learn_owners
from amtool.graphbanks.graphs.pieces import learn_pieces
from amtool.graphbanks.graphs.placement import aligned_graph
from amtool.graphbanks.graphs.spelling import Speller
from amtool.graphbanks.graphs.table import SENTENCE, Table
from amtool.graphs.graph import AlignedGraph, Graph, Sentence
from amtool.util.toml_tables import compile_pattern

MAX_GRAPHS = 30_000  # that words are learned from, which bounds the memory
SAMPLE = 2_000  # graphs, for what is frequent
DENSE = 0.15  # a property on this share of the nodes is a feature, unless words spell it
# A property, or one value of it, is a feature if words express less than this share of its uses.
WORDED_PROPERTY, WORDED_VALUE = 0.35, 0.6

Item = TypeVar("Item")


def learn(corpus: Sequence[Sentence], table: Table) -> Table:
    """Fill in the keys that a table lacks, from tokenised sentences with graphs."""
    graphs = [sentence.graph for sentence in corpus if sentence.graph]
    seed = {key: value for key, value in table.rules.table.items() if key == "random_seed"}
    table = Table(Rules({k: v for k, v in table.rules.table.items() if k not in seed}))

    def fill(key: str, find: Callable[[], Any]) -> None:
        nonlocal table
        if key not in table:
            table = table.with_keys(**{key: find()})

    fill("scopes", lambda: survey.scopes(spread(graphs, SAMPLE)))
    fill("references", lambda: survey.references(graphs, table.scopes))
    naming = table.naming if "naming" in table else survey.naming(graphs)
    fill("features", lambda: _features(spread(corpus, SAMPLE), table.with_keys(naming=naming)))
    fill("naming", lambda: [name for name in naming if name not in table.features])

    given, roles = table.rules.table["edges"], _roles_without_a_row(graphs, table)
    if not roles and all(key in table for key in LEARNED):
        return table.with_keys(**seed)

    def with_rows(owners: Mapping[str, str], names: Mapping[str, str]) -> Table:
        owners = {**owners, **{role.lower(): end for role, end in table.scopes.items()}}
        return table.with_keys(edges=[*given, *sources.rows(roles, owners, names)])

    table = with_rows({}, {})  # until the words are known, each edge belongs to its origin
    fill("words", lambda: learn_words(*_aligned(spread(corpus, MAX_GRAPHS), table)))
    sample = spread(corpus, 2 * SAMPLE)
    drafts, alignments = _aligned(sample, table)
    fill("silent", lambda: silent_words(drafts, alignments))
    # Pieces and owners depend on each other, so the pieces are learned before and after.
    first = table
    if "pieces" not in table:
        first = table.with_keys(pieces=learn_pieces(drafts, alignments, table))
    owners = learn_owners((_placed(draft, first), draft.tokens) for draft in drafts)
    table = with_rows(owners, {})
    if table.scopes:  # which of their edges a draft keeps depends on the owners
        drafts, alignments = _aligned(sample, table)
    fill("pieces", lambda: learn_pieces(drafts, alignments, table))
    fill("artificial_root", lambda: _needs_root(graphs, table))

    habits = sources.Habits()
    for draft in spread(drafts, SAMPLE):
        habits.watch(divide(_placed(draft, table), table.rules).plan)
    fill("subjects", habits.subjects)
    return with_rows(owners, habits.names()).with_keys(**seed)


def spread(items: Sequence[Item], limit: int) -> Sequence[Item]:
    """Take up to `limit` items, evenly spread."""
    return items if len(items) <= limit else [items[n * len(items) // limit] for n in range(limit)]


def _needs_root(graphs: Sequence[Graph], table: Table) -> bool:
    """A parser does better without an artificial root, which may draw several words to it."""
    joins_root = any(SENTENCE in places[:1] for places in table.pieces.values())
    return joins_root or not all(survey.is_rooted(graph, table.references) for graph in graphs)


def _roles_without_a_row(graphs: Sequence[Graph], table: Table) -> list[str]:
    """List the roles and properties that no row takes all edges of, the most frequent first."""
    counts = Counter(edge.label for graph in graphs for edge in graph.edges)
    properties = Counter(p for graph in graphs for node in graph.nodes for p in node.properties)
    for (name, value), count in properties.items():
        if not table.is_feature(escaped(name), value):
            counts[name] += count
    rows = (row for row in table.rules.table["edges"] if not row.keys() & {"origin", "target"})
    patterns = [compile_pattern(row.get("label", "*")) for row in rows]
    roles = (role_of(escaped(role)) for role, _ in counts.most_common())
    return [role for role in roles if not any(pattern.match(role) for pattern in patterns)]


def _aligned(corpus: Sequence[Sentence], table: Table) -> tuple[list[Draft], list[Alignment]]:
    """Make the drafts, and align the nodes that anchors, spelling or the table give a word."""
    drafts = []
    for sentence in corpus:
        if sentence.graph:
            with suppress(AlgebraError):  # too large, as `decompose` will say
                drafts.append(draft_of(sentence, sentence.graph, table))
    return drafts, [align(draft, table, guess=False) for draft in drafts]


def _placed(draft: Draft, table: Table) -> AlignedGraph:
    return aligned_graph(draft, align(draft, table), table)


def _features(corpus: Sequence[Sentence], table: Table) -> list[str]:
    """Find the properties, and the frequent single values, that words seldom express."""
    dense = _dense_features(corpus)
    table = table.with_keys(features=dense, words={})
    drafts, alignments = _aligned(corpus, table)
    words = learn_words(drafts, alignments)
    table = table.with_keys(words=words)
    uses, worded, values = Counter[str](), Counter[str](), dict[str, str]()
    for draft in drafts:
        aligned, speller = align(draft, table, guess=False).tokens, Speller(draft.tokens)
        for _, leaf, label in draft.edges:
            if leaf in draft.carriers:
                name, value = role_of(label), draft.labels[leaf]
                has_word = leaf in aligned
                if draft.spans[draft.carriers[leaf]]:  # the anchor is the node's, not the value's
                    has_word = bool(speller.find(value, draft.covered[leaf]))
                else:
                    values[f"{name}={value}"] = name
                for key in name, f"{name}={value}":
                    uses[key] += 1
                    worded[key] += has_word
    found = list(dense)
    for key, count in uses.most_common():
        if "=" not in key and worded[key] < WORDED_PROPERTY * count and count >= survey.MIN_COUNT:
            found.append(key)
    least = max(survey.MIN_COUNT, len(drafts) / 50)
    for key, name in values.items():
        if name not in found and uses[key] >= least and worded[key] < WORDED_VALUE * uses[key]:
            found.append(key)
    return found


def _dense_features(corpus: Sequence[Sentence]) -> list[str]:
    """Find the properties that are on many nodes and seldom in the text, with no alignment."""
    uses, spelled, size = Counter[str](), Counter[str](), 0
    for sentence in corpus:
        forms = {token.form.lower() for token in sentence.tokens or ()}
        for node in sentence.graph.nodes if sentence.graph else ():
            size += 1
            for name, value in node.properties:
                uses[name] += 1
                spelled[name] += value.lower() in forms and value.isalnum()
    least = max(DENSE * size, 100)
    return [escaped(key) for key, n in uses.most_common() if n >= least and spelled[key] < 0.1 * n]
