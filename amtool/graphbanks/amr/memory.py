"""What a parser remembers of its training set, to complete the trees that it predicts.

A tree says which tokens form a name, but not that *French* is `France`, nor what its `:wiki` is.
These tables do. They also count each word's lexical labels, which `concepts` chooses from.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from amtool.graphbanks.amr.english import DEMONYM_ENDINGS
from amtool.graphbanks.amr.mentions import antecedents
from amtool.graphbanks.amr.names import Name, letters, spelled
from amtool.graphbanks.amr.restoration import name_tokens
from amtool.graphs.graph import AlignedGraph, Token
from amtool.text.inflection import wordnet


@dataclass(frozen=True)
class Memory:
    """Tables of the names and lexical labels in a training set.

    Attributes:
        names: By a name's words in the text, the usual `Name` for them, as a string.
        labels: By a word in lower case, the counts of its lexical labels, the commonest first.
        kinds: The concepts of the things that have names, the commonest first.
        links_names: Whether most names have a `:wiki`.
    """

    names: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    kinds: Sequence[str] = ()
    links_names: bool = False

    @staticmethod
    def of(examples: Iterable[tuple[AlignedGraph, Sequence[Token]]]) -> "Memory":
        """Collect the tables from the values of training trees, each with its tokens."""
        names: dict[str, Counter[Name]] = defaultdict(Counter)
        labels: dict[str, Counter[str]] = defaultdict(Counter)
        kinds = Counter[str]()
        for graph, tokens in examples:
            repeated = {graph.nodes[node].token for node in antecedents(graph, tokens)}
            named = set()
            for node, positions in name_tokens(graph).items():
                last = graph.nodes[node].token
                named.add(last)
                if last not in repeated:
                    words = spelled(tokens, positions)
                    name = Name.parse(tokens[last].replacement) or Name(words)
                    names[" ".join(words)][name] += 1
            for aligned in graph.nodes:
                if aligned.lexical and aligned.token in named:
                    kinds[aligned.label] += 1
                elif aligned.lexical:
                    labels[tokens[aligned.token].form.lower()][aligned.label] += 1
        linked = Counter(n.wiki is not None for found in names.values() for n in found.elements())
        return Memory(
            {text: str(_commonest(found)) for text, found in names.items()},
            {word: dict(found.most_common()) for word, found in labels.items()},
            [kind for kind, _ in kinds.most_common()],
            linked[True] > linked[False],
        )

    def name(self, words: tuple[str, ...]) -> Name:
        """Return the name that these words of a text stand for.

        That is the name from training, if the words are a form of it. Otherwise it is the words
        themselves, with `:wiki -` if most names in training had a `:wiki`.
        """
        text = " ".join(words)
        if text not in self.names and (text.islower() or text.isupper()):
            text = text.title()
        known = Name.parse(self.names.get(text))
        if known and _is_form_of(known.words, words):
            return known
        return Name(words, "-" if self.links_names else None)


def _is_form_of(name: Sequence[str], written: Sequence[str]) -> bool:
    """Tell whether words may stand for a name, or only did so through a wrong alignment.

    >>> [_is_form_of(["France"], [word]) for word in ("FRANCE", "France's", "French", "Franz")]
    [True, True, True, False]
    """
    spelling, last = letters("".join(name)), written[-1].lower()
    singular = re.sub(r"(?:['’]s?|(?<=[A-Z\d])s)$", "", "".join(written))
    if spelling in (letters("".join(written)), letters(singular)):
        return True
    adjective = last if last in wordnet("adj") else last.removesuffix("s")
    has_shape = adjective.endswith(DEMONYM_ENDINGS) or adjective.startswith(spelling)
    is_demonym = has_shape and adjective in wordnet("adj")
    is_part = last in map(str.lower, name)
    return is_demonym and not is_part and (len(written) == 1 or written[0] == name[0])


def _commonest(names: Counter[Name]) -> Name:
    """Pick the commonest words, with their commonest `:wiki`. Any `:wiki` beats none."""
    words = Counter(name.words for name in names.elements()).most_common(1)[0][0]
    same = [name for name in names if name.words == words]
    return max(same, key=lambda name: (name.wiki is not None, names[name]))
