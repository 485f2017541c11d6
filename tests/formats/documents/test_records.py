import json

import pytest

from amtool.errors import AmtoolError

CLEAN = 'id,text,stars\nr1,"It broke, twice. I want\nmy ""money"" back.",1\nr2,Fine.,5\n'
EXPECTED = [
    ("r1.1", "It broke, twice.", ("r1", 0, 16)),
    ("r1.2", 'I want my "money" back.', ("r1", 17, 40)),
    ("r2", "Fine.", ("r2", 0, 5)),
]
TEXT = 'It broke, twice. I want\nmy "money" back.'


def delimited(delimiter):
    return CLEAN.replace(",", delimiter).replace(f"broke{delimiter}", "broke,")


def summary(sentences):
    return [(each.id, each.text, each.source) for each in sentences]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.csv", CLEAN),
        ("a.CSV", "\ufeff" + CLEAN.replace("\n", "\r\n").replace("want\r", "want")),
        ("a.csv", CLEAN.replace("stars", '"How many\nstars?"')),
        ("a.csv", CLEAN.replace(",1", ",1,").replace(",5", ",5,")),
        ("a.csv", "sep=;\n" + delimited(";")),
        ("a.csv", "Reviews, 2020\n,,\n" + CLEAN.replace("\nr2", "\n\n,,\nr2") + ",,\n"),
        ("a.csv", CLEAN.replace("id,text", "ID, Text ")),
        ("a.csv", CLEAN.replace("\nr2", "\nid,text,stars\nr2")),
        ("a.csv", CLEAN.replace("stars", "stars,,").replace(",5", ",5,,")),
        ("a.csv", delimited("\t")),
        ("a.tsv", delimited("\t")),
        ("a.jsonl", json.dumps({"id": "r1", "text": TEXT}) + '\n\n{"Text": "Fine.", "id": "r2"}'),
    ],
)
def test_records_as_people_save_them_give_the_same_sentences(read, name, saved):
    assert summary(read(name, saved)) == EXPECTED


@pytest.mark.parametrize(
    ("name", "saved"),
    [("a.csv", "key,input\n7,Fine.\n"), ("a.jsonl", '{"key": 7, "input": "Fine."}')],
)
def test_other_fields_can_be_named(read, name, saved):
    found = read(name, saved, text_field="input", id_field="key")
    assert summary(found) == [("7", "Fine.", ("7", 0, 5))]


def test_with_no_ids_a_record_takes_its_line(read):
    assert [each.id for each in read("a.csv", "text\nFine.\n\nGood.\n")] == ["2", "4"]


def test_quotes_in_an_unquoted_tsv_are_text(read):
    found = read("a.tsv", 'id\ttext\n1\t"Hi," she said.\n2\t"Bye\n3\tA 5" nail.\n')
    assert [each.text for each in found] == ['"Hi," she said.', '"Bye', 'A 5" nail.']


def test_offsets_slice_a_field_that_has_crlf(read):
    field = "It broke.\r\nIt fell\r\ndown."
    found = read("a.csv", f'text\r\n"{field}"\r\n')
    assert [field[slice(*each.source[1:])] for each in found] == ["It broke.", "It fell\r\ndown."]
    assert found[1].text == "It fell down."


def test_a_record_may_have_a_key_of_mrp(read):
    assert read("a.jsonl", '{"Text": "Hi.", "framework": "react", "input": "web"}')[0].text == "Hi."


def test_a_long_cell_is_read(read):
    assert len(read("a.csv", "text\n" + "It rained all day and all night. " * 5000)) == 5000


@pytest.mark.parametrize(
    ("name", "saved", "fields", "message"),
    [
        (
            "a.csv",
            "Title\nkey;body\n1;Hi",
            {},
            "a.csv:2: .*'text' among 'key', 'body'.*--text-field",
        ),
        ("a.csv", "id,text\n1,Hi", {"id_field": "key"}, "a.csv:1: .*'key' among 'id', 'text'"),
        ("a.csv", "id,type,body\n1,text,Hi", {}, "a.csv:1: .*'text' among 'id', 'type', 'body'"),
        ("a.csv", "id,text,\n1,Good, cheap", {}, "a.csv:2: the header has 2 cells"),
        ("a.csv", "id,text,n\n1,Good, cheap,\n2,Bad,3", {}, "a.csv:3: the first row has 4 cells"),
        ("a.csv", "id,text\n1,Hi. Ho.\n1.2,Hey.", {}, "a.csv:3: the id 1.2 is also"),
        ("a.csv", "id,text\n1.2,Hey.\n1,Hi. Ho.", {}, "a.csv:3: the id 1.2 is also"),
        ("a.csv", "text,text\nHi,Ho", {}, "a.csv:1: 2 fields are called 'text'"),
        ("a.jsonl", '{"body": "Hi"}', {}, "a.jsonl:1: there is no field 'text' among 'body'"),
        ("a.txt", "Hi.", {"text_field": "body"}, "read as text, which has no fields"),
        ("a.csv", "id,text\n", {}, "holds no text"),
    ],
)
def test_what_is_ambiguous_is_named(read, name, saved, fields, message):
    with pytest.raises(AmtoolError, match=message):
        read(name, saved, **fields)


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("a.csv", "b, ", "record b: its text is empty"),
        ("a.csv", ",Hi.", "has no id"),
        ("a.csv", "a,Again.", "the id a is also that of the record at a.csv:2"),
        ("a.csv", "b,Good, cheap", "the header has 2 cells, and this row has 3"),
        ("a.csv", "and so on", "the header has 2 cells, and this row has 1"),
        ("a.csv", 'b,"Open', "quote in this row is not closed"),
        ("a.jsonl", '{"id": "b", "text": null}', "its text is empty"),
        ("a.jsonl", '{"id": "b", "text": 5}', '"text" must be a string'),
        ("a.jsonl", '{"id": [], "text": "Hi."}', '"id" must be a string or a whole number'),
        ("a.jsonl", '{"text": "Hi."}', "has no id"),
        ("a.jsonl", '{"id": "b", "text": "Hi', "malformed JSON"),
    ],
)
def test_a_bad_record_is_reported_and_spoils_no_other(read, name, line, message):
    saved = f"id,text\na,One.\n{line}\nc,Two.\n"
    if name == "a.jsonl":
        saved = f'\n{{"id": "a", "text": "One."}}\n{line}\n{{"id": "c", "text": "Two."}}'
    with pytest.raises(AmtoolError, match=f"{name}:3: .*{message}"):
        read(name, saved)
    faults = []
    assert [each.text for each in read(name, saved, faults=faults)] == ["One.", None, "Two."]
    assert len(faults) == 1


def test_a_quote_that_would_swallow_rows_is_reported(read):
    with pytest.raises(AmtoolError, match=r"a\.tsv:2: a quote runs on to line 3"):
        read("a.tsv", 'id\ttext\n1\t"Hi there.\n2\tBye."\n')


def test_a_corpus_is_read_as_one_whatever_its_suffix(read, fixtures):
    assert read("a.tsv", (fixtures / "ud/dev.conllu").read_text("utf-8"))[0].graph
