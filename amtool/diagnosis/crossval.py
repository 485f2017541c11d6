"""Cross-validation: each sentence is parsed by a model that has never seen it.

One choice of labels has one folder. Its `gold` and `parsed` files hold the whole corpus in order.
Each finished fold leaves its parses in `folds`, so that a run that was stopped can go on.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, islice, pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

from amtool import formats
from amtool.errors import AmtoolError, Location
from amtool.graphs.graph import Sentence
from amtool.text.repeats import wording
from amtool.util.files import open_output
from amtool.util.folders import remove

DEV_EVERY = 10  # of the sentences outside a fold, one in so many chooses the epoch
_SUFFIXES = {"parsed": ".jsonl", "untagged": ".untagged.jsonl"}  # of a fold's files


class Fold(NamedTuple):
    """Positions in the corpus, in order. No sentence is in two of the parts."""

    train: list[int]
    dev: list[int]
    test: list[int]


def make_folds(files: Sequence[Sequence[Sentence]], count: int, seed: int) -> list[Fold]:
    """Split a corpus into `count` folds, each with an even share of each of its files.

    The corpus is the files one after the other. Each is shuffled, and each sentence then goes to
    the fold that is smallest so far, together with all its repeats.

    >>> texts = ["Hi.", "Go.", "Run.", "hi", "Sit.", "Eat.", "HI!"]
    >>> folds = make_folds([[Sentence(text=text) for text in texts]], 3, seed=1)
    >>> [fold.test for fold in folds]
    [[1, 2], [4, 5], [0, 3, 6]]

    Raises:
        AmtoolError: The corpus is too small for so many folds.
    """
    sentences, random = list(chain(*files)), Random(seed)
    spans = (range(*ends) for ends in pairwise(accumulate(map(len, files), initial=0)))
    repeats: dict[str | int, list[int]] = {}
    for at in chain.from_iterable(random.sample(span, len(span)) for span in spans):
        repeats.setdefault(wording(sentences[at]).key or at, []).append(at)
    groups = list(repeats.values())
    if count > len(groups):
        different = "different sentences" if len(groups) < len(sentences) else "sentences"
        problem = f"there are more folds ({count:,}) than {different} ({len(groups):,})"
        raise AmtoolError(problem, remedy="give fewer --folds")
    tests: list[set[int]] = [set() for _ in range(count)]
    for group in groups:
        min(tests, key=len).update(group)
    return [_fold(groups, test) for test in tests]


def _fold(groups: Sequence[Sequence[int]], test: set[int]) -> Fold:
    rest = [group for group in groups if group[0] not in test]
    if len(rest) < 2:
        problem = "a fold leaves too few sentences to train on and to choose an epoch with"
        raise AmtoolError(problem, remedy="give a larger corpus")
    dev = set(chain(*rest[::DEV_EVERY]))
    return Fold(sorted(set(chain(*rest)) - dev), sorted(dev), sorted(test))


Corpus = Sequence[Sentence]
# From train, dev and test sentences, and a folder to work in, to the test sentences' parses.
Learner = Callable[[Corpus, Corpus, Corpus, Path], Corpus]


class Parses(NamedTuple):
    """A corpus's parses, in its order: as it is given, and without its tags if it has any."""

    given: Corpus
    untagged: Corpus | None = None


@dataclass(frozen=True, slots=True)
class Run:
    """One cross-validation of a corpus, and the folder that it works in.

    `recipe` describes all else that decides what is learned, such as the settings. A stopped run is
    resumed only if its sentences, folds and recipe are the same. `untagged` is `gold` without the
    corpus's own tags, if it has any, so that each sentence is parsed both ways.
    """

    gold: Corpus
    folds: Sequence[Fold]
    folder: Path
    recipe: str
    untagged: Corpus | None = None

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
                for name in ("gold", "parsed", "untagged"):
                    for old in self.folder.glob(f"{name}.*"):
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

    def parse(self, learn: Learner, format: str, announce: Callable[[str], None]) -> Parses:
        """Train and parse the folds that are not done, and return all parses in corpus order.

        Call `claim` first.

        Args:
            learn: Trains a model for one fold, and parses the fold's test sentences with it.
            format: The format in which the folder's `gold` and `parsed` files are written.
            announce: Is given a progress message for each fold.
        """
        inputs = {"parsed": self.gold} | ({"untagged": self.untagged} if self.untagged else {})
        parsed: dict[str, dict[int, Sentence]] = {name: {} for name in inputs}
        for number, fold in enumerate(self.folds, 1):
            scratch, size = self._work / str(number), len(fold.test)
            paths = {name: self._work / f"{number}{_SUFFIXES[name]}" for name in inputs}
            done = all(path.exists() for path in paths.values())
            state = " is done" if done else ""
            announce(f"{self.folder}: fold {number} of {len(self.folds)}{state}")
            if not done:
                train, dev = ([self.gold[at] for at in part] for part in (fold.train, fold.dev))
                test = [_unannotated(corpus[at]) for corpus in inputs.values() for at in fold.test]
                scratch.mkdir(exist_ok=True)
                found = iter(learn(train, dev, test, scratch))
                for path in paths.values():
                    formats.write(islice(found, size), path, format="jsonl")
            remove(scratch)
            for name, path in paths.items():
                parsed[name].update(zip(fold.test, _read_fold(path, size), strict=True))
        in_order = {name: [own[at] for at in sorted(own)] for name, own in parsed.items()}
        suffix = formats.FORMATS[format].suffixes[0]
        for name, sentences in {"gold": self.gold, **in_order}.items():
            formats.write(sentences, self.folder / f"{name}{suffix}", format=format)
        return Parses(in_order["parsed"], in_order.get("untagged"))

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
