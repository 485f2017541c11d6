import gc
import pickle
import random
from dataclasses import replace
from itertools import count

import pytest
import torch

from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphbanks.pipeline import postprocess
from amtool.graphs.graph import Sentence, Token
from amtool.model.folder import load
from amtool.model.parser import WINDOW, Parser
from amtool.scoring import evaluate
from amtool.util.limits import MAX_TOKENS


@pytest.fixture
def parser(tiny_model):
    return Parser.load(tiny_model, device="cpu")


@pytest.fixture(scope="module")
def corpus(fixtures):
    return list(formats.read(fixtures / "eds/train.mrp"))


@pytest.fixture(scope="module")
def word_salad(corpus):
    words = [word for sentence in corpus for word in sentence.text.split()]
    generator = random.Random(0)
    texts = (" ".join(generator.choices(words, k=generator.randint(1, 25))) for _ in range(40))
    return [Sentence(id=str(number), text=text) for number, text in enumerate(texts)]


def test_it_has_learned_the_graphs_and_the_spans_of_its_training_set(parser, corpus):
    totals = evaluate(corpus, list(map(postprocess, parser.parse(corpus))), "eds").totals
    assert totals["smatch"].f1 > 0.97
    assert totals["edm"].f1 > 0.97


def test_it_labels_a_word_that_it_never_saw(parser):
    graph = postprocess(parser.parse_text("The shy wombat wants to eat.")).graph
    assert "_wombat_n_1" in [node.label for node in graph.nodes]


def test_it_reads_the_text_of_a_corpus_and_never_its_graphs(parser, corpus):
    misleading = [replace(sentence, graph=corpus[0].graph) for sentence in corpus]
    assert list(parser.parse(misleading)) == list(parser.parse(corpus))


def test_the_batch_size_changes_neither_the_trees_nor_their_order(parser, word_salad):
    alone = list(parser.parse(word_salad, batch_size=1))
    assert [sentence.id for sentence in alone] == [sentence.id for sentence in word_salad]
    assert list(parser.parse(word_salad, batch_size=32)) == alone


@pytest.mark.parametrize("task", ["eds", "amr", "dm"])
def test_a_graph_does_not_depend_on_its_batch_or_on_what_was_parsed_before(word_salad, task):
    def graphs(sentences, batch_size):
        parser = Parser.load(task=task, device="cpu")
        return [each.graph for each in parser.parse(sentences, batch_size=batch_size, graphs=True)]

    assert graphs(word_salad, 64) == graphs(word_salad[::-1], 3)[::-1]


@pytest.mark.parametrize("seed", range(3))
def test_any_weights_give_a_graph_with_real_labels(tiny_model, word_salad, seed):
    model = load(tiny_model)
    torch.manual_seed(seed)
    for weight in model.network.parameters():
        torch.nn.init.normal_(weight)
    for sentence in map(postprocess, Parser(model).parse(word_salad)):
        words = sum(entry.supertag is not None for entry in sentence.tree[:-1])
        assert sentence.graph.nodes
        assert sentence.graph.tops or words == 1  # the decoder's last resort may be no top
        for node in sentence.graph.nodes:
            assert node.label not in (None, "_", "--LEX--") and "$" not in node.label
            assert all(0 <= start < end <= len(sentence.text) for start, end in node.anchors)


def test_it_reads_only_a_window_ahead(parser):
    numbers = count()
    next(parser.parse((Sentence(str(n), "Owls sing.") for n in numbers), batch_size=2))
    assert next(numbers) == 2 * WINDOW


def test_a_line_of_600_tokens_gets_a_graph_over_all_of_it(parser):
    text = "The cat sleeps" + " and the old dog barks" * 120
    parsed = postprocess(parser.parse_text(text))
    assert len(parsed.tokens) == len(parsed.tree) - 1 == parser.tally.tokens == 603
    taking_part = sum(entry.supertag is not None for entry in parsed.tree[:-1])
    assert taking_part + parser.tally.dropped > 550
    assert parsed.graph.nodes


def test_a_sentence_past_the_limit_is_refused_and_not_cut(parser):
    with pytest.raises(AmtoolError, match=r"2,001 tokens.*--split-sentences"):
        list(parser.parse([Sentence(tokens=(Token("owl"),) * (MAX_TOKENS + 1))]))


def test_a_list_of_tokens_is_one_sentence_and_is_not_split_again(parser):
    words = ["Tom", "sees", "the", "night-owl", "."]
    [parsed] = map(postprocess, parser.parse([Sentence(tokens=tuple(map(Token, words)))]))
    assert [token.form for token in parsed.tokens] == words
    assert all(node.anchors for node in parsed.graph.nodes)


def test_a_sentence_with_no_words_keeps_its_place(parser):
    parsed = parser.parse(Sentence(text=text) for text in ("Owls sing.", " ", "Tom sleeps."))
    assert [bool(postprocess(sentence).graph.nodes) for sentence in parsed] == [True, False, True]


def test_a_task_that_the_model_lacks_is_refused(tiny_model):
    with pytest.raises(AmtoolError, match="no task 'amr'; give -g one of: eds"):
        Parser.load(tiny_model, task="amr")


def test_a_pickled_parser_gives_the_same_trees(parser, word_salad):
    expected = list(parser.parse(word_salad))
    assert list(pickle.loads(pickle.dumps(parser)).parse(word_salad)) == expected


def test_the_precision_reaches_the_network_and_survives_pickling(tiny_model, monkeypatch):
    asked = []

    def for_parsing(network, precision):
        asked.append(precision)
        return network

    monkeypatch.setattr("amtool.network.prediction.for_parsing", for_parsing)
    pickle.loads(pickle.dumps(Parser.load(tiny_model, precision="int8")))
    assert asked == ["int8", "int8"]


def test_parsing_leaves_the_cycle_collector_as_it_was(parser):
    parsed = parser.parse([Sentence(text="Owls sing."), Sentence(text="Tom sleeps.")])
    next(parsed)
    with pytest.raises(AmtoolError, match="no text"):
        next(parser.parse([Sentence()]))
    assert gc.isenabled()


@pytest.mark.parametrize("name", [None, "bundled"])
def test_the_bundled_model_parses_eds_unless_told_otherwise(name, tiny_model, monkeypatch):
    model = load(tiny_model)
    both = replace(model, tasks=[*model.tasks, replace(model.tasks[0], name="eds-other")])
    monkeypatch.setattr("amtool.model.parser.load", lambda folder, only: both)
    assert Parser.load(name, device="cpu").task.name == "eds"
