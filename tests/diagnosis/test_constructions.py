import pytest

from amtool.diagnosis.constructions import constructions_of, read_rows
from amtool.diagnosis.slices import SliceCounts, by_construction, by_edge_length, by_sentence_length
from amtool.errors import AmtoolError


@pytest.fixture
def rows(tmp_path):
    def read(*bodies):
        path = tmp_path / "own.toml"
        path.write_text("".join(f"[[constructions]]\n{body}\n" for body in bodies))
        return read_rows(path)

    return read


def counts_of(item, name, custom=()):
    [construction] = (each for each in constructions_of("dm", custom) if each.name == name)
    return by_construction([item], construction).counts[0]


def test_recall_is_over_gold_edges_and_precision_over_the_systems(item):
    # The system has the controller's edge, but in its graph that is not control.
    found = counts_of(item("b-ARG1-a b-ARG2-d d-ARG1-a", "b-ARG1-a b-ARG2-d"), "control")
    assert found == SliceCounts(gold=2, system=0, gold_correct=1, system_correct=0)
    assert (found.precision, found.recall, found.f1) == (None, 0.5, 0)


def test_an_edge_is_long_from_seven_words(item):
    assert counts_of(item("a-X-g a-X-h l-X-a", "a-X-h"), "long edges") == SliceCounts(2, 1, 1, 1)


def test_lengths_fall_into_classes_and_empty_ones_are_left_out(item):
    items = [item("a-X-b a-X-d a-X-g", "a-X-b a-X-c")]
    assert {each.name: each.counts[0] for each in by_edge_length(items)} == {
        "1": SliceCounts(1, 1, 1, 1),
        "2": SliceCounts(0, 1, 0, 0),
        "3–6": SliceCounts(2, 0, 0, 0),
    }
    assert [(each.name, each.gold) for each in by_sentence_length(items)] == [("11–20", 3)]


@pytest.mark.parametrize(
    ("conditions", "gold"),
    [
        (['label = "arg?"'], 3),
        (['label = ["BV", "ARG2"]'], 2),
        (['label = "ARG"'], 0),
        (['origin = "b"'], 2),
        (['origin = "b"\ntarget = "[a-c]"'], 1),
        (['label = "BV"', 'origin = "b"'], 3),
        (["min_length = 2\nmax_length = 3"], 1),
        (['label = "BV"', 'label = "*"\ngraphbanks = ["amr"]'], 1),
    ],
)
def test_an_edge_meets_all_the_conditions_of_any_row(item, rows, conditions, gold):
    custom = rows(*(f'name = "own"\n{each}' for each in conditions))
    assert counts_of(item("b-ARG1-a b-ARG2-d c-BV-d h-ARG1-d", ""), "own", custom).gold == gold


def test_a_users_construction_replaces_a_built_in_one_of_its_name(item, rows):
    sentence = item("a-_and_c-b a-conj-c a-plus-d", "")
    assert counts_of(sentence, "coordination").gold == 2
    assert (
        counts_of(sentence, "coordination", rows('name = "coordination"\nlabel = "plus"')).gold == 1
    )


@pytest.mark.parametrize("graphbank", ["dm", "pas", "psd", "eds", "amr", "ud", "tut"])
def test_every_graphbank_has_the_main_constructions(graphbank):
    names = {each.name for each in constructions_of(graphbank)}
    assert names >= {"coordination", "control", "other re-entrancies", "punctuation", "long edges"}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('name = "b"\nlabels = "x"', "6: there is no key 'labels'; use name"),
        ('name = "b"\nlabel = 3', "6: label is wrong; give a pattern"),
        ('name = "b"\nshape = ["round"]', "6: shape is wrong; give one of control"),
        ('name = "b"\nmin_length = true', "6: min_length is wrong"),
        ('name = "b"\ngraphbanks = ["ucca"]', "6: graphbanks is wrong"),
        ('name = "b"', "5: the row has no condition"),
        ('label = "x"', "4: the construction has no name"),
        ("name = b", "5: this is not valid TOML"),
        ("[other]", "1: the file must hold"),
    ],
)
def test_a_faulty_row_is_named_by_its_line(rows, body, message):
    with pytest.raises(AmtoolError, match=f"own.toml:{message}"):
        rows('name = "a"\nlabel = "x"', body)


def test_the_example_in_the_docs_is_valid(fixtures, tmp_path):
    manual = (fixtures.parent / "docs" / "guides" / "diagnosis.md").read_text("utf-8")
    (tmp_path / "own.toml").write_text(manual.split("```toml")[1].split("```")[0])
    own = [
        each for each in constructions_of("eds", read_rows(tmp_path / "own.toml")) if each.custom
    ]
    assert [each.name for each in own] == ["relative clauses", "distant objects of verbs"]
