"""What a parser remembers of its training set, to complete the trees that it predicts."""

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
    """`names` is keyed by a name's words in the text, and `labels` by a word in lower case."""

    names: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    kinds: Sequence[str] = ()  # of the things that have names, the commonest first
    links_names: bool = False  # whether most names have a `:wiki`

    @staticmethod
    def of(examples: Iterable[tuple[AlignedGraph, Sequence[Token]]]) -> "Memory":
        names: dict[str, Counter[Name]] = defaultdict(Counter)
        labels: dict[str, Counter[str]] = defaultdict(Counter)
        kinds = Counter[str]()
        for graph, tokens in examples:
            repeated = {graph.nodes[node].token for node in antecedents(graph, tokens)}
            named = set()
            for node, positions in name_tokens(graph).items():
                named.add(last := graph.nodes[node].token)
                if last not in repeated:
                    words = spelled(tokens, positions)
                    names[" ".join(words)][Name.parse(tokens[last].replacement) or Name(words)] += 1
            for label, token, lexical, *_ in graph.nodes:
                if lexical and token in named:
                    kinds[label] += 1
                elif lexical:
                    labels[tokens[token].form.lower()][label] += 1
        linked = Counter(n.wiki is not None for found in names.values() for n in found.elements())
        return Memory(
            {text: str(_usual(found)) for text, found in names.items()},
            {word: dict(found.most_common()) for word, found in labels.items()},
            [kind for kind, _ in kinds.most_common()],
            linked[True] > linked[False],
        )

    def name(self, words: tuple[str, ...]) -> Name:
        """The name that these words of a text stand for."""
        text = " ".join(words)
        if text not in self.names and (text.islower() or text.isupper()):
            text = text.title()
        known = Name.parse(self.names.get(text))
        if known and _is_form_of(known.words, words):
            return known
        return Name(words, "-" if self.links_names else None)


def _is_form_of(name: Sequence[str], written: Sequence[str]) -> bool:
    """Whether words may stand for a name, or only did so through a slip of the corpus.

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


def _usual(names: Counter[Name]) -> Name:
    """The commonest words, with their commonest link: a corpus with no links does not vote."""
    words = Counter(name.words for name in names.elements()).most_common(1)[0][0]
    same = [name for name in names if name.words == words]
    return max(same, key=lambda name: (name.wiki is not None, names[name]))
