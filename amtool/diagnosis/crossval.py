"""Cross-validation: each sentence is parsed by a model that has never seen it.

One choice of labels has one folder. Its `gold` and `parsed` files hold the whole corpus in order.
Each finished fold leaves its parses in `folds`, so that a run that was stopped can go on.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

from amtool import formats
from amtool.errors import AmtoolError, Location
from amtool.graphs.graph import Sentence
from amtool.util.files import open_output
from amtool.util.folders import remove

DEV_EVERY = 10  # of the sentences outside a fold, one in so many chooses the epoch


class Fold(NamedTuple):
    """Positions in the corpus, in order. No sentence is in two of the parts."""

    train: list[int]
    dev: list[int]
    test: list[int]


def make_folds(sizes: Sequence[int], count: int, seed: int) -> list[Fold]:
    """Shuffle each file, given the `sizes` of all, and deal the sentences out like cards.

    >>> [sum(at < 6 for at in fold.test) for fold in make_folds([6, 3], 3, seed=1)]
    [2, 2, 2]
    """
    total = sum(sizes)
    if count > total:
        problem = f"there are more folds ({count:,}) than sentences ({total:,})"
        raise AmtoolError(problem, remedy="give fewer --folds")
    random = Random(seed)
    files = (range(*ends) for ends in pairwise(accumulate(sizes, initial=0)))
    deck = [at for file in files for at in random.sample(file, len(file))]
    return [_fold(deck, set(deck[first::count])) for first in range(count)]


def _fold(deck: Sequence[int], test: set[int]) -> Fold:
    rest = [at for at in deck if at not in test]
    if len(rest) < 2:
        problem = "a fold leaves too few sentences to train on and to choose an epoch with"
        raise AmtoolError(problem, remedy="give a larger corpus")
    dev = rest[::DEV_EVERY]
    return Fold(sorted(set(rest).difference(dev)), sorted(dev), sorted(test))


Corpus = Sequence[Sentence]
# From train, dev and test sentences, and a folder to work in, to the test sentences' parses.
Learner = Callable[[Corpus, Corpus, Corpus, Path], Corpus]


@dataclass(frozen=True, slots=True)
class Run:
    """The folds of one corpus. `recipe` describes all else that decides what is learned."""

    gold: Corpus
    folds: Sequence[Fold]
    folder: Path
    recipe: str

    @property
    def _work(self) -> Path:
        return self.folder / "folds"

    def claim(self, *, force: bool) -> None:
        """Check that what the folder holds is of this very run. With `force`, start again."""
        mark, digest = self._work / "digest", self._digest()
        remove(discarded := self.folder / ".discarded")
        if mark.is_file():
            if force:
                for old in (*self.folder.glob("gold.*"), *self.folder.glob("parsed.*")):
                    old.unlink()
                remove(self._work.replace(discarded))  # in one step, so that no half is left
            elif mark.read_bytes() != digest.encode():
                problem = "this holds a run with other sentences, labels, folds or settings"
                remedy = "repeat that command, or give another -o, or --force to start again"
                raise AmtoolError(problem, Location(str(self.folder)), remedy)
        elif any(path.is_file() for path in self.folder.rglob("[!.]*")):
            problem = "this exists, and is not of a cross-validation"
            raise AmtoolError(problem, Location(str(self.folder)), "give another -o")
        self._work.mkdir(parents=True, exist_ok=True)
        with open_output(mark) as stream:
            stream.write(digest)

    def parse(self, learn: Learner, format: str, announce: Callable[[str], None]) -> Corpus:
        """Train the folds that are not done, and write and return all the parses."""
        parsed: dict[int, Sentence] = {}
        for number, fold in enumerate(self.folds, 1):
            path, scratch = self._work / f"{number}.jsonl", self._work / str(number)
            done = path.exists()
            state = " is done" if done else ""
            announce(f"{self.folder}: fold {number} of {len(self.folds)}{state}")
            if not done:
                train, dev, test = ([self.gold[at] for at in part] for part in fold)
                scratch.mkdir(exist_ok=True)
                found = learn(train, dev, [_unannotated(each) for each in test], scratch)
                formats.write((replace(each, tree=None) for each in found), path, format="jsonl")
            remove(scratch)
            parsed.update(zip(fold.test, _read_fold(path, len(fold.test)), strict=True))
        in_order = [parsed[at] for at in range(len(self.gold))]
        suffix = formats.FORMATS[format].suffixes[0]
        for name, sentences in ("gold", self.gold), ("parsed", in_order):
            formats.write(sentences, self.folder / f"{name}{suffix}", format=format)
        return in_order

    def _digest(self) -> str:
        found = hashlib.sha256(ascii((self.recipe, self.folds)).encode())
        for sentence in self.gold:
            found.update(ascii((sentence.text, sentence.tokens, sentence.graph)).encode())
        return found.hexdigest()


def folder_name(components: int | None) -> str:
    """The folder of the run with this number of label components, or with the labels as given."""
    return f"components-{components}" if components else "labels-as-given"


def _unannotated(sentence: Sentence) -> Sentence:
    return replace(sentence, graph=None, aligned=None, tree=None)


def _read_fold(path: Path, size: int) -> Corpus:
    sentences = list(formats.read(path))
    if len(sentences) != size:
        problem = f"it has {len(sentences)} sentences, and its fold has {size}"
        raise AmtoolError(problem, Location(str(path)), "remove it, to train that fold again")
    return sentences
