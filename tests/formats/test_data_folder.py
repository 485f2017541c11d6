import pytest

from amtool import formats
from amtool.errors import AmtoolError
from amtool.formats import data_folder as corpora


def lay_out(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def found(root, name, split):
    return [path.relative_to(root).as_posix() for path in corpora.find(root, name, split)]


def test_a_folder_of_the_name_itself_wins_over_pooling(tmp_path):
    lay_out(tmp_path, "eds/train.MRP.gz", "eds/train.json", "eds/train.old.mrp", "eds-a/train.mrp")
    assert found(tmp_path, "eds", "train") == ["eds/train.MRP.gz"]
    assert found(tmp_path, "eds-a", "train") == ["eds-a/train.mrp"]


def test_corpora_of_one_graphbank_are_pooled_even_if_one_has_no_dev_set(tmp_path):
    lay_out(tmp_path, "eds-b/train.mrp", "eds-a/train.amconll", "eds-a/dev.mrp", "edsx/train.mrp")
    assert found(tmp_path, "eds", "train") == ["eds-a/train.amconll", "eds-b/train.mrp"]
    assert found(tmp_path, "eds", "dev") == ["eds-a/dev.mrp"]


@pytest.mark.parametrize(
    ("files", "data", "message"),
    [
        ([], "d", r"in \S+d/eds or \S+d/eds-\*; .*docs/guides/corpora.md"),
        (["d/eds/train.mrp"], "d/eds", r"one level too deep: give --data \S+/d,"),
        (["d/corpora/eds/train.mrp"], "d", r"one level too high: give --data \S+d/corpora$"),
        (["d/eds/v1/train.mrp"], "d", r"there is one in \S+d/eds/v1"),
        (["d/eds/dev.mrp"], "d", r"d/eds: expected a file train.SUFFIX"),
        (["d/eds/train.mrp"], "d/eds/train.mrp", "--data takes a folder"),
        (["d/eds/train.mrp", "d/eds/train.amconll"], "d", "several train files"),
    ],
)
def test_a_wrong_layout_is_explained(tmp_path, files, data, message):
    lay_out(tmp_path, *files)
    with pytest.raises(AmtoolError, match=message):
        corpora.find(tmp_path / data, "eds", "train")


def test_native_eds_takes_its_text_from_the_file_beside_it(fixtures, tmp_path):
    gold = list(formats.read(fixtures / "eds/dev.mrp"))
    (tmp_path / "eds").mkdir()
    formats.write(gold, tmp_path / "eds/dev.eds", format="eds")
    formats.write(gold, tmp_path / "eds/dev.txt", format="text")
    read = corpora.read(corpora.find(tmp_path, "eds", "dev"), "eds")
    assert [sentence.text for sentence in read] == [sentence.text for sentence in gold]
