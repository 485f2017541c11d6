"""A gold sentence that is being edited, with its tree kept in step."""

from amtool.algebra import IGNORE, NO_HEAD, Entry
from amtool.decomposition.templates import expand, template_for
from amtool.graphbanks import Graphbank
from amtool.graphs.graph import Token
from amtool.inference.outputs import TrainingSentence
from amtool.text.inflection import lemma_table
from amtool.text.words import Word, words_of


class Variant:
    """A mutable copy of a sentence and its tree. Methods take a token's position as `at`.

    Its tokens have no spans, since there is no text for them to index.
    """

    def __init__(self, sentence: TrainingSentence, bank: Graphbank) -> None:
        self.bank, self.is_changed = bank, False
        self.tokens = [token._replace(span=None) for token in sentence.tokens]
        self.tree = list(sentence.tree)

    def words(self) -> list[Word]:
        return words_of(self.tokens)

    def label(self, at: int) -> str | None:
        """Return a token's lexical label with its template expanded, or None if it has none."""
        template = self.tree[at].lexical_label
        return template and expand(template, self.tokens[at])

    def is_ignored(self, at: int) -> bool:
        """Tell whether a token adds nothing to the graph: its supertag is ⊥, or its edge IGNORE."""
        return self.tree[at].supertag is None or self.tree[at].label == IGNORE

    def children(self, at: int) -> list[int]:
        """List the positions of a token's dependents."""
        return [child for child, entry in enumerate(self.tree) if entry.head == at]

    def swap(self, at: int, form: str, *, any_label: bool = False) -> bool:
        """Put another word in a token's place, if it licenses the supertag and a like label.

        With `any_label`, the bank's fallback will do as the label. Returns whether it was done.
        """
        entry, labelling = self.tree[at], self.bank.labelling
        if entry.supertag is None or self.is_ignored(at):
            return False
        tokens = self.tokens.copy()
        lemma = lemma_table().get(form.lower(), form.lower())
        tokens[at] = tokens[at]._replace(form=form, lemma=lemma, replacement=None)
        before, after = self.bank.normalize(self.tokens), self.bank.normalize(tokens)
        if any(before[other] != after[other] for other in range(len(tokens)) if other != at):
            return False  # the word is one of several that spell a value
        tokens[at] = after[at]
        word, category = words_of(tokens)[at], labelling.category(entry.supertag)
        if category not in labelling.categories(word, frozenset()):
            return False
        if entry.lexical_label is not None:
            label = labelling.label_by_rule(word, category)
            if label is None:
                proposed = expand(entry.lexical_label, word.token)
                if proposed:
                    label = labelling.licensed(proposed, word, category, frozenset())
            if label is None and not any_label:
                return False
            template = template_for(label or labelling.fallback(word, category), word.token)
            self.tree[at] = entry._replace(lexical_label=template)
        self.tokens, self.is_changed = tokens, True
        return True

    def respell(self, at: int, form: str) -> None:
        """Change how a word is typed.

        Its lexical label stays, unless that was its very spelling and the bank allows the new one.
        """
        old, label = self.tokens[at], self.label(at)
        if form == old.form:
            return
        lemma = old.lemma
        if form.lower() != old.form.lower() and old.pos is None:
            lemma = lemma_table().get(form.lower(), form.lower())
        self.tokens[at], self.is_changed = old._replace(form=form, lemma=lemma), True
        supertag, labelling = self.tree[at].supertag, self.bank.labelling
        if label is None or supertag is None:
            return
        if label == old.form:
            [word] = words_of(self.tokens[at : at + 1])
            category = labelling.category(supertag)
            if form == (
                labelling.label_by_rule(word, category)
                or labelling.licensed(form, word, category, set())
            ):
                label = form
        template = template_for(label, self.tokens[at])
        self.tree[at] = self.tree[at]._replace(lexical_label=template)

    def delete(self, at: int) -> None:
        """Take out a token that has no children."""
        del self.tokens[at], self.tree[at]
        self._shift(at, -1)

    def insert(self, at: int, token: Token, entry: Entry) -> None:
        """Put in a token, whose head lies before it."""
        self._shift(at - 1, 1)
        self.tokens.insert(at, token)
        self.tree.insert(at, entry)

    def finished(self) -> TrainingSentence:
        """Return the edited sentence, after the bank has normalised its tokens and its tree."""
        tokens = tuple(self.bank.normalize(self.tokens))
        return TrainingSentence(tokens, self.bank.repair(tuple(self.tree), tokens))

    def _shift(self, after: int, step: int) -> None:
        """Add `step` to every head and span boundary that lies after the position `after`."""

        def moved(position: int) -> int:
            return position + step if position > after else position

        self.is_changed = True
        for at, entry in enumerate(self.tree):
            spans = ((node, moved(start), moved(end)) for node, start, end in entry.spans)
            self.tree[at] = entry._replace(
                head=entry.head if entry.head == NO_HEAD else moved(entry.head),
                spans=tuple(span for span in spans if span[1] < span[2]),
            )
