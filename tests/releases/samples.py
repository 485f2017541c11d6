"""Tiny releases in each layout."""

import gzip

from amtool import formats

RELATIONS = """\
item:
  i-id :integer :key
  i-input :string

parse:
  parse-id :integer :key
  i-id :integer :key

result:
  parse-id :integer :key
  result-id :integer
  mrs :string

preference:
  parse-id :integer :key
  result-id :integer
"""
MRS = (
    "[ LTOP: h0 INDEX: e2 [ e TENSE: past ] RELS: < "
    "[ proper_q<0:3> LBL: h4 ARG0: x3 RSTR: h5 BODY: h6 ] "
    '[ named<0:3> LBL: h7 CARG: "Ada" ARG0: x3 ] '
    "[ _sing_v_1<4:8> LBL: h1 ARG0: e2 ARG1: x3 ] > HCONS: < h0 qeq h1 h5 qeq h7 > ]"
)


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return path


def ids(path):
    return [sentence.id for sentence in formats.read(path)]


def listing(folder):
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def sdp(*ids):
    rows = "1\tOwls\towl\tNNS\t-\t-\tn:x\tARG1\n2\thoot\thoot\tVBP\t+\t+\tv:e-i\t_\n\n"
    return "#SDP 2015\n" + "".join(f"#{id}\n{rows}" for id in ids)


def semeval(folder, banks=("dm",)):
    for bank in banks:
        put(folder / f"en.{bank}.sdp", sdp(20001001, 22000001, 20220001))
        put(folder / f"test/en.id.{bank}.sdp", sdp(22100001))
        put(folder / f"test/en.ood.{bank}.sdp", sdp(40001001))
    return folder


def amr(folder, prefix="amr-release-2.0-amrs"):
    for split in ("training", "dev", "test"):
        for genre in ("bolt", "xinhua"):
            text = f"# AMR release; corpus: {genre}\n\n# ::id {split}.{genre}\n# ::snt Owls hoot.\n"
            for kind in ("amrs", "alignments"):
                name = f"data/{kind}/split/{split}/{prefix}-{split}-{genre}.txt"
                put(folder / name, text + "(h / hoot-01 :ARG0 (o / owl))\n")
    return folder


def ud(folder, name="en_ewt", splits=("train", "dev", "test")):
    for split in splits:
        row = "1\tHoot\thoot\tVERB\tVB\t_\t0\troot\t_\t_\n"
        put(folder / f"{name}-ud-{split}.conllu", f"# sent_id = {split}\n# text = Hoot\n{row}\n")
    return folder


def profile(grammar, name, analyses, preferred=""):
    """`analyses` has the MRSs of each item. Its parse's id is the item's after a 9."""
    folder = grammar / "tsdb/gold" / name
    put(folder / "relations", RELATIONS)
    put(folder / "item.gz", "".join(f"{id}@Ada sang \\s home.\n" for id in analyses))
    put(folder / "parse.gz", "".join(f"9{id}@{id}\n" for id in analyses))
    rows = (f"9{id}@{n}@{mrs}\n" for id, found in analyses.items() for n, mrs in enumerate(found))
    put(folder / "result.gz", "".join(rows))
    put(folder / "preference", preferred)
    return folder
