"""Complete a predicted tree from what the model remembers, so that restoring it needs no model.

Rare words get their concepts, names their spelling and `:wiki`, and pronouns their antecedents.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain

from amtool.algebra import Constant, Entry
from amtool.decomposition.rules import Rules
from amtool.decomposition.templates import expand, template_for
from amtool.graphbanks.amr.concepts import Concepts
from amtool.graphbanks.amr.corrections import corrected
from amtool.graphbanks.amr.english import PLAIN_ROLES, POSSESSIVES, SPEAKERS, SUBJECTS, is_frame
from amtool.graphbanks.amr.lexicons import Lexicons
from amtool.graphbanks.amr.memory import Memory
from amtool.graphbanks.amr.mentions import pointer
from amtool.graphbanks.amr.names import NAME, Name, spelled
from amtool.graphbanks.amr.restoration import name_tokens
from amtool.graphbanks.amr.spelling import is_agent_noun_of
from amtool.graphs.graph import AlignedGraph, Sentence, Token, make
from amtool.text.inflection import lemmas
from amtool.text.tables import STATES
from amtool.text.words import CACHED_WORDS, Word, words_of

Replacements = Iterator[tuple[int, str]]  # each token's position, with its replacement
RULED_ROLES = ("unit", "scale", "weekday")  # a table has given the concepts that these lead to
_THIRD_PERSON = SUBJECTS - SPEAKERS
_AGENT_CONCEPTS = frozenset({"person", "thing"})


class Completer:
    """Completes the trees of one model, and keeps the label that it chose for each word."""

    def __init__(self, rules: Rules, memory: Memory, lexicons: Lexicons) -> None:
        self.rules, self.memory, self.lexicons = rules, memory, lexicons
        self._relabelled = lru_cache(CACHED_WORDS)(partial(_relabelled, Concepts(memory, lexicons)))

    def __reduce__(self) -> tuple[object, ...]:
        return Completer, (self.rules, self.memory, self.lexicons)

    def complete(self, sentence: Sentence) -> tuple[Sentence, AlignedGraph | None]:
        """Give a parsed sentence a corrected tree, and replacements on its tokens.

        The concepts are chosen before the corrections run, so that nothing changes what a rule has
        put in place. The second result is the value of the new tree.
        """
        tokens = list(sentence.tokens or ())
        words = words_of(tokens)
        entries = []
        for entry, word in zip(sentence.tree or (), words, strict=True):
            if entry.supertag and entry.lexical_label:
                labelled = self._relabelled(entry.supertag, entry.lexical_label, word)
                entry = make(Entry, labelled + entry[2:])
            entries.append(entry)
        tree, graph = corrected(tuple(entries), tokens, words, self.rules, self.memory)
        if graph:
            names = _names(graph, tokens, words, self.memory)
            for at, replacement in chain(names, _pronouns(graph, tokens)):
                if "$REPL$" not in (tree[at].lexical_label or ""):  # so the value stays as it is
                    tokens[at] = tokens[at]._replace(replacement=replacement)
        return replace(sentence, tokens=tuple(tokens), tree=tree), graph


def _relabelled(
    concepts: Concepts, supertag: Constant, template: str, word: Word
) -> tuple[Constant, str]:
    """Choose a word's final lexical label, and adapt its supertag's roles to that."""
    label = expand(template, word.token)
    if not label:
        return supertag, template
    if NAME in supertag.labels:
        if word.kind != "state":
            label = concepts.kind(label)
    elif not any(role in RULED_ROLES for _, end, role in supertag.edges if end == supertag.lexical):
        roles = [role for source, _, role in supertag.edges if source == supertag.lexical]
        has_arguments = any(role.startswith("ARG") for role in roles)
        label = concepts.choose(label, word, has_arguments=has_arguments)
        if is_agent_noun_of(label, word) and not _has_agent(supertag):
            label = lemmas(word.lower, "noun")[0]
        if has_arguments and not is_frame(label):
            supertag = _without_frame(supertag)
    return supertag, template_for(label, word.token)


def _has_agent(supertag: Constant) -> bool:
    """Whether the word stands for the doer of its frame, and not for the frame itself.

    The doer is a concept of the supertag, such as `person`, or the head that the word modifies, as
    in *the inhibitor aspirin*.
    """
    head = dict(supertag.slots).get("mod")
    return not _AGENT_CONCEPTS.isdisjoint(supertag.labels) or any(
        (source, role) == (supertag.lexical, "ARG0") and (target == head or supertag.labels[target])
        for source, target, role in supertag.edges
    )


def _without_frame(supertag: Constant) -> Constant:
    """Replace the lexical node's numbered arguments with roles that suit a non-frame."""
    edges = [
        (source, target, PLAIN_ROLES.get(role, role) if source == supertag.lexical else role)
        for source, target, role in supertag.edges
    ]
    plain, _ = Constant.of(
        supertag.labels,
        edges,
        dict(supertag.slots),
        root=0,
        lexical=supertag.lexical,
        type=supertag.type,
    )
    return plain


def _names(
    graph: AlignedGraph, tokens: Sequence[Token], words: Sequence[Word], memory: Memory
) -> Replacements:
    """Yield a pointer for each repeated name, and any spelling or `:wiki` from `memory`."""
    first_mentions: dict[Name, int] = {}
    names = name_tokens(graph)
    kinds = {node.token: node.label for node in graph.nodes if node.lexical} if names else {}
    for node, positions in names.items():
        at, written = graph.nodes[node].token, spelled(tokens, positions)
        name = memory.name(written)
        if words[at].kind == "state" and written == (tokens[at].form,):
            name = name._replace(words=tuple(STATES[tokens[at].form.upper()].split()))
        first = first_mentions.setdefault(name, at)
        if first != at and at in kinds and first in kinds:
            yield at, pointer(first, kinds[first])
        elif name != Name(written):
            yield at, str(name)


def _pronouns(graph: AlignedGraph, tokens: Sequence[Token]) -> Replacements:
    """Yield a pointer to the antecedent of each third-person pronoun that has one.

    That is the same pronoun's first node or, for a possessive with none, the last `:ARG0` before it
    that is not a pronoun.
    """
    first: dict[str, int] = {}
    for pronoun in [node for node in graph.nodes if node.label in _THIRD_PERSON and node.lexical]:
        label, at = pronoun.label, pronoun.token
        if label in first:
            yield at, pointer(first[label], label)
        elif tokens[at].form.lower() in POSSESSIVES:
            agents = [graph.nodes[edge.target] for edge in graph.edges if edge.label == "ARG0"]
            earlier = [node for node in agents if node.token < at and node.label not in SUBJECTS]
            if earlier:
                agent = max(earlier, key=lambda node: node.token)
                yield at, pointer(agent.token, agent.label)
        first.setdefault(label, at)
