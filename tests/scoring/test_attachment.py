import json
from dataclasses import replace
from random import Random

import pytest
from udtools import udeval

from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphs.dependencies import Attachment, attachments, in_a_cycle, tree_graph
from amtool.graphs.graph import Sentence, Token
from amtool.graphs.labels import Relabelling, read_label_map
from amtool.scoring import Counts, Options, evaluate, main_score


def tree(words):
    """Each word is FORM/HEAD/LABEL, with heads as CoNLL counts them."""
    rows = [word.split("/") for word in words.split()]
    tokens = tuple(Token(form) for form, _, _ in rows)
    graph = tree_graph(tokens, [Attachment(int(head) - 1, label) for _, head, label in rows])
    return Sentence(tokens=tokens, graph=graph).anchored()


GOLD = tree("Owls/2/nsubj eat/0/root mice/2/obj here/2/advmod ./2/punct")
SYSTEM = tree("Owls/2/nsubj eat/0/dep mice/2/iobj here/3/advmod ./4/punct")


def correct(evaluation):
    return {key: (total.correct, total.gold) for key, total in evaluation.totals.items()}


def test_every_word_counts_and_so_does_the_label_of_the_root():
    found = correct(evaluate([GOLD], [SYSTEM], "ud"))
    assert found == {"las": (1, 5), "uas": (3, 5), "label_accuracy": (3, 5)}
    assert main_score([GOLD], [SYSTEM], "tut") == 1 / 5


def test_punctuation_can_be_left_out():
    found = evaluate([GOLD], [SYSTEM], "ud", options=Options(punctuation=False), by_label=True)
    assert correct(found) == {"las": (1, 4), "uas": (3, 4), "label_accuracy": (2, 4)}
    assert "punct" not in found.by_label


def test_a_label_is_correct_only_with_its_head():
    by_label = evaluate([GOLD], [SYSTEM], "ud", by_label=True).by_label
    assert by_label["advmod"] == Counts(1, 1, 0)
    assert (by_label["root"], by_label["dep"]) == (Counts(1, 0, 0), Counts(0, 1, 0))


def test_the_words_of_a_missing_sentence_are_wrong():
    other = tree("Rain/0/root")
    assert evaluate([GOLD, other], [GOLD], "ud", allow_missing=True).to_dict()["las"] == 5 / 6


def test_other_tokens_are_refused():
    with pytest.raises(AmtoolError, match="token 2 is missing, but "):
        evaluate([GOLD], [tree("Owls/0/root")], "ud")


def damaged(sentence, random):
    found = attachments(sentence.graph)
    for word, (head, label) in enumerate(found):
        if head >= 0 and random.random() < 0.3:
            labels = [label, label.partition(":")[0] + ":odd", "dep"]
            found[word] = Attachment(random.randrange(len(found)), random.choice(labels))
            if random.random() < 0.5 or in_a_cycle([each.head for each in found]) is not None:
                found[word] = found[word]._replace(head=head)
    return replace(sentence, graph=tree_graph(sentence.tokens, found))


@pytest.mark.parametrize(
    ("folder", "name"), [("fixtures", "ud/train.conllu"), ("data", "corpora/ud-ewt/dev.conllu.gz")]
)
def test_universal_scores_are_those_of_udtools(request, tmp_path, folder, name):
    random, paths = Random(1), [str(tmp_path / "gold"), str(tmp_path / "system")]
    gold = list(formats.read(request.getfixturevalue(folder) / name))[:500]
    system = [damaged(sentence, random) for sentence in gold]
    for sentences, path in zip((gold, system), paths, strict=True):
        formats.write(sentences, path, format="conllu")
    official = udeval.evaluate(*map(udeval.load_conllu_file, paths))
    universal = Relabelling(maps=(read_label_map("ud-universal"),))
    ours = correct(evaluate(*(list(universal.corpus(side)) for side in (gold, system)), "ud"))
    for key in "las", "uas":
        assert ours[key] == (official[key.upper()].correct, official[key.upper()].gold_total)
    assert correct(evaluate(gold, system, "ud"))["las"] < ours["las"] < ours["uas"]


@pytest.mark.parametrize("algorithm", ["nivreeager", "stacklazy", "covnonproj"])
@pytest.mark.parametrize("setting", ["with_punctuation", "without_punctuation"])
def test_the_counts_are_those_of_the_conll_x_scorer(data, algorithm, setting):
    name = f"tut-malt-{algorithm}.conll"
    entry = json.loads((data / "scoring/expected.json").read_text())[name]
    gold, system = (list(formats.read(data / path)) for path in (entry["gold"], f"scoring/{name}"))
    options = Options(punctuation=setting == "with_punctuation")
    expected = [(entry[setting][key], entry[setting]["tokens"]) for key in ("LAS", "UAS", "LA")]
    assert list(correct(evaluate(gold, system, "tut", options=options)).values()) == expected
