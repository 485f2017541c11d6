from dataclasses import replace
from random import Random
from statistics import stdev

import pytest

from amtool import formats
from amtool.diagnosis.crossval import Parses, Run, make_folds
from amtool.diagnosis.crossval_scores import score
from amtool.display.crossval import tables
from amtool.errors import AmtoolError
from amtool.graphs.dependencies import Attachment, attachments, tree_graph
from amtool.graphs.graph import Sentence, Token
from tests.crashes import contents, crash_states


def files(*sizes):
    return [
        [Sentence(text=f"{n} of {file}") for n in range(size)] for file, size in enumerate(sizes)
    ]


def test_each_sentence_is_tested_once_and_never_by_a_model_that_saw_it():
    folds = make_folds(files(37, 5, 21), 10, seed=1)
    assert sorted(at for fold in folds for at in fold.test) == list(range(63))
    for train, dev, test in folds:
        assert sorted(train + dev + test) == list(range(63))
        assert len(dev) == 6 and len(test) in (6, 7)


def test_each_fold_has_its_share_of_each_file():
    for fold in make_folds(files(40, 20, 10), 10, seed=3):
        assert [sum(at < end for at in fold.test) for end in (40, 60, 70)] == [4, 6, 7]


@pytest.mark.parametrize("seed", range(20))
def test_the_repeats_of_a_sentence_are_never_on_two_sides(seed):
    random = Random(seed)
    spellings = ["Owl {} hoots.", "owl {} hoots", "“ OWL {} hoots ! ”"]
    owls = [random.randrange(25) for _ in range(80)]
    corpus = [Sentence(text=random.choice(spellings).format(owl)) for owl in owls]
    folds = make_folds([corpus[:30], corpus[30:]], 4, seed)
    assert sorted(at for fold in folds for at in fold.test) == list(range(80))
    for fold in folds:
        train, dev, test = ({owls[at] for at in part} for part in fold)
        assert not (train & dev or train & test or dev & test)
        assert sum(map(len, fold)) == 80
        assert abs(len(fold.test) - 20) <= max(map(owls.count, owls))


def test_repeats_do_not_make_a_corpus_large_enough():
    with pytest.raises(AmtoolError, match=r"more folds \(3\) than different sentences \(2\)"):
        make_folds(files(2) * 5, 3, seed=1)


def test_the_seed_decides_the_folds():
    assert (
        make_folds(files(30), 3, seed=1)
        == make_folds(files(30), 3, seed=1)
        != make_folds(files(30), 3, seed=2)
    )


@pytest.mark.parametrize(("size", "message"), [(1, r"more folds \(2\) than"), (3, "too few")])
def test_a_corpus_can_be_too_small(size, message):
    with pytest.raises(AmtoolError, match=message):
        make_folds(files(size), 2, seed=1)


@pytest.fixture
def run(fixtures, tmp_path):
    gold = list(formats.read(fixtures / "ud/train.conllu"))
    return Run(gold, make_folds(files(len(gold)), 3, seed=1), tmp_path / "run", "recipe")


def finish(run, *, stop_after=None, force=False):
    """Run the folds with a parser that makes every word a root, and say how many it trained."""
    calls = []

    def learn(train, dev, test, scratch):
        if len(calls) == stop_after:
            raise KeyboardInterrupt
        calls.append(scratch)
        assert not any(sentence.graph for sentence in test)
        assert not {s.id for s in test} & {s.id for s in (*train, *dev)}
        roots = ([Attachment(-1, "root")] * len(sentence.tokens) for sentence in test)
        return [replace(s, graph=tree_graph(s.tokens, x)) for s, x in zip(test, roots, strict=True)]

    run.claim(force=force)
    run.parse(learn, "conllu", announce=lambda message: None)
    return len(calls)


def test_a_stopped_run_goes_on_and_writes_the_corpus_in_order(run, fixtures):
    with pytest.raises(KeyboardInterrupt):
        finish(run, stop_after=1)
    assert (finish(run), finish(run), finish(run, force=True)) == (2, 0, 3)
    assert (run.folder / "gold.conllu").read_text() == (fixtures / "ud/train.conllu").read_text()
    parsed = list(formats.read(run.folder / "parsed.conllu"))
    assert [s.tokens for s in parsed] == [s.tokens for s in run.gold]
    assert {label for s in parsed for _, label in attachments(s.graph)} == {"root"}


def test_wherever_a_forced_run_is_killed_it_goes_on_to_the_same_files(run, tmp_path):
    finish(replace(run, folds=run.folds[::-1]))
    old_digest = (run.folder / "folds/digest").read_bytes()
    with crash_states(run.folder, tmp_path / "states") as states:
        finish(run, force=True)
    assert len(states) > 10
    for state in states:
        untouched = contents(state).get("folds/digest") == old_digest
        finish(replace(run, folder=state), force=untouched)
        visible = {name: data for name, data in contents(state).items() if ".part" not in name}
        assert visible == contents(run.folder)


def test_the_folds_of_another_run_are_not_reused(run):
    finish(run)
    for change in {"recipe": "new"}, {"gold": run.gold[::-1]}, {"folds": run.folds[::-1]}:
        with pytest.raises(AmtoolError, match=r"holds a run with other .*--force"):
            finish(replace(run, **change))


def test_a_folder_of_other_files_is_left_alone(run):
    run.folder.mkdir()
    (run.folder / "gold.conllu").write_text("mine")
    with pytest.raises(AmtoolError, match="not of a cross-validation"):
        finish(run, force=True)


def test_the_tables_pool_the_folds_and_group_labels_by_function():
    def sentence(label, end):
        tokens = (Token("dà"), Token("gli"), Token("."))
        tree = [Attachment(-1, "TOP-VERB"), Attachment(0, label), Attachment(end, "END")]
        return Sentence(tokens=tokens, graph=tree_graph(tokens, tree)).anchored()

    folds = make_folds(files(4), 2, seed=1)
    gold = [sentence("VERB-INDOBJ", 0)] * 4
    parsed = [gold[at] if at in folds[0].test else sentence("NOUN-INDOBJ", 1) for at in range(4)]
    outcome = score(gold, Parses(parsed), "tut", folds, 2)
    found = {title: dict(rows) for title, _, rows in tables([outcome])}
    assert found["Table 1: 4 sentences in 2 folds"]["LAS"] == [8 / 12]
    assert found["Table 2: COORD+COMPAR"]["Precision"] == [None, None]
    assert found["Table 4: INDOBJ"] == {"Precision": [1, 0.5], "Recall": [1, 0.5], "Gold": [2, 4]}
    assert found["Table 5: With and without punctuation"] == {
        "LAS with": [8 / 12],
        "LAS without": [6 / 8],
        "UAS with": [10 / 12],
        "UAS without": [1],
    }
    assert found["Spread of LAS"]["Standard deviation"] == [pytest.approx(stdev([1, 1 / 3]))]
