import pickle
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin

import amtool
from amtool.model.locating import BUNDLED
from amtool.spacy_component import Component

TEXT = "The cat is asleep. The dog is hungry."


@pytest.fixture(scope="module")
def nlp():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("amtool", config={"device": "cpu"})
    return pipeline


def ties(doc, name="amtool"):
    """For each sentence, the first word of each node."""
    return [
        {node.label: span[node.tokens[0]].text for node in span._.get(f"{name}_graph").nodes}
        for span in doc.sents
    ]


def test_sentences_are_found_and_nodes_are_tied_to_their_tokens(nlp):
    doc = nlp(TEXT)
    first, second = ties(doc)
    assert (first["_cat_n_1"], second["_dog_n_1"]) == ("cat", "dog")
    assert "_dog_n_1" in [node.label for node in doc[6]._.amtool_nodes]
    assert doc[1:3]._.amtool_graph is None


def test_an_opening_quote_starts_its_sentence(nlp):
    assert [span.text for span in nlp('Cats sleep. "Dogs bark."').sents][1] == '"Dogs bark."'


def test_given_boundaries_and_tokens_are_kept(nlp):
    words = ["The black", "cat", "sleeps", "The", "dog", "barks"]
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[True, False, False, True, False, False]))
    first, second = ties(doc)
    assert (first["_the_q"], first["_black_a_1"], second["_the_q"]) == (words[0], words[0], "The")


def test_white_space_has_no_nodes_and_empty_documents_keep_their_place(nlp):
    texts = ["", " \n ", "\n The   big\tcat sleeps.\n\n", "Cats"]
    docs = list(nlp.pipe(texts, batch_size=3))
    assert [doc.text for doc in docs] == texts
    assert [ties(doc) for doc in docs[:2]] == [[], [{}]]
    assert ties(docs[2])[0] == ties(nlp("The big cat sleeps."))[0]
    assert ties(docs[2])[0]["_sleep_v_1"] == "sleeps"
    assert not any(token._.amtool_nodes for token in docs[2] if token.is_space)
    assert docs[3][0]._.amtool_nodes


def test_a_document_that_was_not_parsed_has_nothing(nlp):
    doc = nlp.make_doc(TEXT)
    assert (doc[:]._.amtool_graph, doc[0]._.amtool_nodes) == (None, ())


def test_graphs_survive_serialising_joining_and_retokenising(nlp):
    doc = nlp(TEXT)
    expected = ties(doc)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    assert ties(next(DocBin().from_bytes(stored).get_docs(nlp.vocab))) == expected
    assert ties(Doc(nlp.vocab).from_bytes(doc.to_bytes())) == expected
    assert ties(pickle.loads(pickle.dumps(doc))) == expected
    assert ties(Doc.from_docs([doc, nlp(TEXT)])) == expected * 2
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert ties(doc)[0]["_cat_n_1"] == "The cat"


def test_a_saved_pipeline_brings_its_model_and_is_named_for_its_component(nlp, tmp_path):
    shutil.copytree(BUNDLED, tmp_path / "model")
    own = spacy.blank("en")
    config = {"model": str(tmp_path / "model"), "graphbank": "eds", "device": "cpu"}
    own.add_pipe("amtool", name="own", config=config)
    own.to_disk(tmp_path / "own")
    shutil.rmtree(tmp_path / "model")
    assert ties(spacy.load(tmp_path / "own")(TEXT), "own") == ties(nlp(TEXT))
    nlp.to_disk(tmp_path / "plain")
    assert not list(tmp_path.glob("plain/**/*.safetensors"))
    assert ties(spacy.load(tmp_path / "plain")(TEXT)) == ties(nlp(TEXT))


def test_a_fresh_process_finds_the_component_and_forks_after_using_threads():
    script = f"""
import sys, spacy, torch
nlp = spacy.blank("en")
assert sorted(m[7:] for m in sys.modules if m[:7] == "amtool.") == ["errors", "spacy_component"]
torch.set_num_threads(2)
nlp.add_pipe("amtool", config={{"device": "cpu"}})
graphs = lambda doc: [span._.amtool_graph for span in doc.sents]
expected = graphs(nlp({TEXT!r}))
assert all(expected)
assert list(map(graphs, nlp.pipe([{TEXT!r}] * 4, n_process=2, batch_size=1))) == [expected] * 4
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=300)


def test_a_document_that_is_too_long_goes_to_the_error_handler():
    nlp, texts, failed = spacy.blank("en"), ["Cats sleep.", "a " * 2100, "Dogs bark."], []
    nlp.add_pipe("amtool")
    with pytest.raises(amtool.AmtoolError, match="2,100 tokens"):
        list(nlp.pipe(texts))
    nlp.set_error_handler(lambda name, component, docs, error: failed.extend(docs))
    assert [doc.text for doc in nlp.pipe(texts) if doc[0]._.amtool_nodes] == texts[::2]
    assert [doc.text for doc in failed] == texts[1:2]


def test_threads_share_one_model_and_take_turns_with_it(nlp, monkeypatch):
    texts = [TEXT, "Owls sing.", "Tom wants to sleep.", "The shy cat eats."]
    expected = [ties(nlp(text)) for text in texts]
    load, loads, barrier = amtool.load, [], threading.Barrier(len(texts))
    monkeypatch.setattr(amtool, "load", lambda *a, **k: loads.append(a) or load(*a, **k))
    shared = spacy.blank("en")
    shared.add_pipe("amtool", config={"device": "cpu"})

    def parse(text):
        barrier.wait()
        return ties(shared(text))

    with ThreadPoolExecutor(len(texts)) as threads:
        assert list(threads.map(parse, texts)) == expected
    assert len(loads) == 1


def test_a_model_of_ones_own_comes_back_from_bytes(nlp, tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    own = spacy.blank("en")
    own.add_pipe("amtool", config={"model": str(folder), "device": "cpu"})
    expected, data = ties(own(TEXT)), own.to_bytes()
    assert expected != ties(nlp(TEXT))
    shutil.rmtree(folder)
    restored = type(own).from_config(own.config).from_bytes(data)
    assert ties(restored(TEXT)) == expected
    plain = Component("amtool", None, {}).from_bytes(restored.get_pipe("amtool").to_bytes())
    assert ties(pickle.loads(pickle.dumps(plain))(own.make_doc(TEXT))) == expected


def test_a_bundled_model_is_saved_by_its_name_and_never_swapped_for_another():
    data = Component("amtool", "bundled-large", {}).to_bytes()
    assert len(data) < 100
    assert Component("amtool", "bundled-large", {}).from_bytes(data).to_bytes() == data
    with pytest.raises(amtool.AmtoolError, match="saved with the model bundled-large"):
        Component("amtool", None, {}).from_bytes(data)


@pytest.mark.parametrize("saved", [[], {}, {"model": 7}, {"model": {"../config.json": b""}}])
def test_bytes_that_hold_no_model_are_refused(saved):
    for data in srsly.msgpack_dumps(saved), srsly.msgpack_dumps(saved)[:-1]:
        with pytest.raises(amtool.AmtoolError, match="damaged"):
            Component("amtool", None, {}).from_bytes(data)
