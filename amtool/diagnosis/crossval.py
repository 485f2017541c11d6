"""Cross-validation: each sentence is parsed by a model that has never seen it.

One choice of labels has one folder. Its `gold` and `parsed` files hold the whole corpus in order.
Each finished fold leaves its parses in `folds`, so that a run that was stopped can go on.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from amtool import formats
from amtool.diagnosis.crossval_folds import Fold
from amtool.errors import AmtoolError, Location
from amtool.files import open_output
from amtool.folders import remove
from amtool.graph import Sentence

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
            announce(f"{self.folder}: fold {number} of {len(self.folds)}{' is done' * done}")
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


def _unannotated(sentence: Sentence) -> Sentence:
    return replace(sentence, graph=None, aligned=None, tree=None)


def _read_fold(path: Path, size: int) -> Corpus:
    sentences = list(formats.read(path))
    if len(sentences) != size:
        problem = f"it has {len(sentences)} sentences, and its fold has {size}"
        raise AmtoolError(problem, Location(str(path)), "remove it, to train that fold again")
    return sentences
