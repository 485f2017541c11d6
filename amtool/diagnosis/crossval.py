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
    """Split a corpus into `count` folds, each with an even share of each of its files.

    The corpus is the files one after the other, and `sizes` has the number of sentences in each.
    Each file is shuffled, and the sentences then go to the folds in turn.

    >>> [sum(at < 6 for at in fold.test) for fold in make_folds([6, 3], 3, seed=1)]
    [2, 2, 2]

    Raises:
        AmtoolError: The corpus is too small for so many folds.
    """
    total = sum(sizes)
    if count > total:
        problem = f"there are more folds ({count:,}) than sentences ({total:,})"
        raise AmtoolError(problem, remedy="give fewer --folds")
    random = Random(seed)
    files = (range(*ends) for ends in pairwise(accumulate(sizes, initial=0)))
    shuffled = [at for file in files for at in random.sample(file, len(file))]
    return [_fold(shuffled, set(shuffled[first::count])) for first in range(count)]


def _fold(shuffled: Sequence[int], test: set[int]) -> Fold:
    rest = [at for at in shuffled if at not in test]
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
    """One cross-validation of a corpus, and the folder that it works in.

    `recipe` describes all else that decides what is learned, such as the settings. A stopped run is
    resumed only if its sentences, folds and recipe are the same.
    """

    gold: Corpus
    folds: Sequence[Fold]
    folder: Path
    recipe: str

    @property
    def _work(self) -> Path:
        return self.folder / "folds"

    def claim(self, *, force: bool) -> None:
        """Prepare the folder, which must be new, empty, or left by this very run.

        With `force`, the results of any earlier cross-validation there are removed.

        Raises:
            AmtoolError: The folder holds another run, or files that are not a cross-validation's.
        """
        digest_file, digest = self._work / "digest", self._digest()
        discarded = self.folder / ".discarded"
        remove(discarded)
        if digest_file.is_file():
            if force:
                for old in (*self.folder.glob("gold.*"), *self.folder.glob("parsed.*")):
                    old.unlink()
                remove(self._work.replace(discarded))  # in one step, so that no half is left
            elif digest_file.read_bytes() != digest.encode():
                problem = "this holds a run with other sentences, labels, folds or settings"
                remedy = "repeat that command, or give another -o, or --force to start again"
                raise AmtoolError(problem, Location(str(self.folder)), remedy)
        elif any(path.is_file() for path in self.folder.rglob("[!.]*")):
            problem = "this exists, and is not of a cross-validation"
            raise AmtoolError(problem, Location(str(self.folder)), "give another -o")
        self._work.mkdir(parents=True, exist_ok=True)
        with open_output(digest_file) as stream:
            stream.write(digest)

    def parse(self, learn: Learner, format: str, announce: Callable[[str], None]) -> Corpus:
        """Train and parse the folds that are not done, and return all parses in corpus order.

        Call `claim` first.

        Args:
            learn: Trains a model for one fold, and parses the fold's test sentences with it.
            format: The format in which the folder's `gold` and `parsed` files are written.
            announce: Is given a progress message for each fold.
        """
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
    """Name the folder of the run with this many label components. None is the labels as given."""
    return f"components-{components}" if components else "labels-as-given"


def _unannotated(sentence: Sentence) -> Sentence:
    return replace(sentence, graph=None, aligned=None, tree=None)


def _read_fold(path: Path, size: int) -> Corpus:
    sentences = list(formats.read(path))
    if len(sentences) != size:
        problem = f"it has {len(sentences)} sentences, and its fold has {size}"
        raise AmtoolError(problem, Location(str(path)), "remove it, to train that fold again")
    return sentences
