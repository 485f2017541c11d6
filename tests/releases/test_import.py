"""What `amtool import` does whatever the layout: finding releases, and sparing what is there."""

import pytest

from amtool import formats
from amtool.util.locks import claim_folder
from tests.releases import samples
from tests.releases.samples import ids, listing, put


def test_releases_are_found_from_above(do_import, target, tmp_path):
    samples.semeval(tmp_path / "all/LDC2016T10/data/2015")
    samples.amr(tmp_path / "all/amr")
    (tmp_path / "all/link").symlink_to(tmp_path / "all/amr")
    result = do_import(tmp_path / "all")
    assert sorted(path.name for path in target.iterdir()) == ["amr-2017", "dm"]
    assert f"found SemEval 2015 in {tmp_path}/all/LDC2016T10/data/2015" in result.stderr


def test_a_folder_inside_a_release_names_the_release(do_import, tmp_path):
    result = do_import(samples.amr(tmp_path / "amr") / "data/amrs/split/training")
    assert (result.exit_code, result.stderr.split("; ")[-1]) == (1, f"give {tmp_path}/amr\n")


def test_an_unknown_folder_lists_the_layouts(do_import, target, tmp_path):
    result = do_import(put(tmp_path / "mine/notes.txt", "Hoot.").parent)
    assert result.exit_code == 1
    for layout in ("en.dm.sdp", "data/amrs/split", "tsdb/gold", "-ud-train.conllu"):
        assert layout in result.stderr
    assert not target.exists()


def test_an_archive_or_a_missing_folder_is_refused(do_import, tmp_path):
    assert "unpack an archive first" in do_import(put(tmp_path / "sdp.tgz", "")).stderr
    assert "there is no such folder" in do_import(tmp_path / "absent").stderr


def test_two_releases_of_one_corpus_are_refused(do_import, target, tmp_path):
    samples.semeval(tmp_path / "all/ldc")
    samples.semeval(tmp_path / "all/open")
    result = do_import(tmp_path / "all", "--force")
    assert (result.exit_code, target.exists()) == (1, False)
    assert f"both {tmp_path}/all/ldc and {tmp_path}/all/open" in result.stderr


def test_only_force_replaces_a_corpus_and_then_all_its_splits(do_import, target, tmp_path):
    old = ["ud-ewt/notes.md", "ud-ewt/test-ood.conllu", "ud-ewt/train.conllu.gz"]
    for name in old:
        put(target / name, "mine")
    release = samples.ud(tmp_path / "ud")
    result = do_import(release)
    assert (result.exit_code, listing(target)) == (1, old)
    assert "--force" in result.stderr
    assert do_import(release, "--force").exit_code == 0
    assert listing(target / "ud-ewt") == ["dev.conllu", "notes.md", "test.conllu", "train.conllu"]


def test_one_import_writes_at_a_time_and_clears_what_a_killed_one_left(do_import, target, tmp_path):
    release, draft = samples.ud(tmp_path / "ud"), put(target / ".amtool-import-x/a/dev.conllu", "")
    with claim_folder(target):
        result = do_import(release, "--force")
    assert (result.exit_code, draft.exists()) == (1, True)
    assert "another run is writing here" in result.stderr
    assert do_import(release).exit_code == 0
    assert [path.name for path in target.iterdir()] == ["ud-ewt"]


def test_force_replaces_a_link_and_spares_what_it_leads_to(do_import, target, tmp_path):
    elsewhere = put(tmp_path / "elsewhere/train.conllu", "mine")
    target.mkdir()
    (target / "ud-ewt").symlink_to(elsewhere.parent)
    assert do_import(samples.ud(tmp_path / "ud"), "--force").exit_code == 0
    assert (elsewhere.read_text(), ids(target / "ud-ewt/train.conllu")) == ("mine", ["train"])


def test_a_malformed_sentence_stops_it_unless_it_is_skipped(do_import, target, tmp_path):
    old = put(target / "dm/train.sdp", "mine")
    release = samples.semeval(tmp_path / "sdp")
    put(release / "test/en.ood.dm.sdp", samples.sdp(40001001) + "#40001002\n1\tOwls\n\n")
    result = do_import(release, "--force")
    assert (result.exit_code, listing(target), old.read_text()) == (1, ["dm/train.sdp"], "mine")
    assert "en.ood.dm.sdp:7: sentence 40001002" in result.stderr
    assert "--skip-invalid" in result.stderr
    result = do_import(release, "--force", "--skip-invalid")
    assert "skipped 1 malformed sentence" in result.stderr
    assert ids(target / "dm/test-ood.sdp") == ["40001001"]


@pytest.mark.parametrize("fault", [KeyboardInterrupt, OSError])
def test_an_interruption_leaves_nothing(do_import, target, tmp_path, monkeypatch, fault):
    def write_only_train(sentences, path, format, write=formats.write):
        if path.stem != "train":
            raise fault
        write(sentences, path, format=format)

    monkeypatch.setattr(formats, "write", write_only_train)
    assert do_import(samples.ud(tmp_path / "ud")).exit_code in (1, 130)
    assert list(target.iterdir()) == []
