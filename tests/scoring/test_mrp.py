import json
from itertools import permutations
from random import Random

import pytest

import amtool
from amtool import formats
from amtool.scoring import Counts, Options, evaluate_answers
from amtool.scoring.mrp import KINDS

TEXT = "(a) bc, d."


def counts(gold, system, bank):
    found = evaluate_answers(gold, system, bank, Options(), mrp=True)
    parts = found.parts_of(found.metrics[-1])
    return {"all": found.totals["mrp"], **{part.key: total for part, total in parts.items()}}


@pytest.fixture
def read(tmp_path):
    def read(*graphs, bank="eds"):
        lines = (json.dumps({"id": "1", "framework": bank, "input": TEXT, **g}) for g in graphs)
        (tmp_path / "a.mrp").write_text("\n".join(lines))
        return list(formats.read(tmp_path / "a.mrp"))

    return read


def random_graph(random):
    def anchor():
        start = random.randrange(len(TEXT))
        return {"from": start, "to": random.randint(start + 1, min(start + 4, len(TEXT)))}

    nodes, edges = [], {}
    size = random.randint(1, 5)
    for id in range(size):
        node = {"id": id, "label": random.choice("aAb")}
        node["anchors"] = [anchor() for _ in range(random.randrange(3))]
        if random.random() < 0.4:
            node |= {
                "properties": [random.choice(["num", "NUM"])],
                "values": [random.choice("xXy")],
            }
        nodes.append(node)
    for _ in range(random.randrange(7)):
        source, target, label = random.randrange(size), random.randrange(size), random.choice("rs")
        edge = {"source": source, "target": target, "label": label}
        if random.random() < 0.3:
            edge["normal"] = random.choice("rS")
        if random.random() < 0.4:
            edge |= {"attributes": ["remote"], "values": [random.random() < 0.7]}
        edges[source, target, label] = edge
    return {"tops": [random.randrange(size)], "nodes": nodes, "edges": list(edges.values())}


def tuples(graph, name):
    """The metric's definition, on the JSON itself."""
    found = {("tops", name[top]) for top in graph["tops"]}
    for node in graph["nodes"]:
        id, characters = name[node["id"]], set()
        found.add(("labels", id, node["label"].lower()))
        for key, value in zip(node.get("properties", ()), node.get("values", ()), strict=True):
            found.add(("properties", id, key.lower(), value.lower()))
        for anchor in node["anchors"]:
            inner = [at for at in range(anchor["from"], anchor["to"]) if TEXT[at].isalpha()]
            characters.update(range(inner[0], inner[-1] + 1) if inner else ())
        if node["anchors"]:
            found.add(("anchors", id, frozenset(at for at in characters if TEXT[at] != " ")))
    for edge in graph["edges"]:
        triple = name[edge["source"]], name[edge["target"]], edge["label"]
        if "normal" in edge:
            triple = triple[1], triple[0], edge["normal"].lower()
        found.add(("edges", *triple))
        if edge.get("values") == [True]:
            found.add(("attributes", *triple))
    return found


def test_the_score_is_that_of_the_best_of_all_mappings(read):
    random = Random(3)
    for _ in range(60):
        gold, system = random_graph(random), random_graph(random)
        expected, plain = tuples(gold, range(5)), tuples(system, range(5))
        best = max(len(expected & tuples(system, name)) for name in permutations(range(5)))
        found = counts(read(gold), read(system), "eds")
        assert found["all"] == Counts(len(expected), len(plain), best)
        assert sum((found[kind] for kind in KINDS), Counts()) == found["all"]
        for kind in KINDS:
            assert found[kind].gold == sum(item[0] == kind for item in expected)


def test_an_attribute_counts_in_either_years_spelling_unless_it_is_false(read):
    def graph(**keys):
        edge = {"source": 0, "target": 1, "label": "r", **keys}
        return read({"nodes": [{"id": 0}, {"id": 1}], "edges": [edge]})

    gold = graph(attributes=["member", "effective"], values=[True, False])
    found = counts(gold, graph(properties=["Member"], values=[True]), "eds")
    assert found["attributes"] == Counts(1, 1, 1)
    with pytest.raises(amtool.AmtoolError, match=r"a\.mrp:1: .*attributes"):
        counts(gold, graph(attributes=["member"]), "eds")


def test_an_amr_scores_alike_as_penman_and_as_mrp(read, tmp_path):
    (tmp_path / "a.amr").write_text(
        "(r / ring :wiki - :mod (o / old) :consist-of (g / gold) :ARG1-of (s / see-01))"
    )
    roles = [("mod", "domain"), ("consist-of", "consist"), ("ARG1-of", "ARG1")]
    graph = {
        "tops": [0],
        "nodes": [{"id": i, "label": x} for i, x in enumerate(["ring", "old", "gold", "see-01"])],
        "edges": [
            {"source": 0, "target": at, "label": label, "normal": normal}
            for at, (label, normal) in enumerate(roles, 1)
        ],
    }
    found = counts(list(formats.read(tmp_path / "a.amr")), read(graph, bank="amr"), "amr")
    assert found["all"] == Counts(8, 8, 8)


def test_json_has_the_total_and_each_kind():
    found = amtool.evaluate("(p / page :mod 4)", "(p / page :mod 9)", mrp=True)["mrp"]
    assert found == {
        **dict.fromkeys(["precision", "recall", "f1"], 2 / 3),
        "ci": [2 / 3, 2 / 3],
        "tops": {"precision": 1, "recall": 1, "f1": 1},
        "labels": {"precision": 1, "recall": 1, "f1": 1},
        "properties": {"precision": 0, "recall": 0, "f1": 0},
        **dict.fromkeys(["anchors", "edges", "attributes"]),
    }


@pytest.mark.parametrize("bank", ["dm", "psd", "amr"])
def test_every_count_is_mtools_on_real_graphs(data, bank):
    name = f"{bank}-damaged-40.mrp"
    official = json.loads((data / "scoring/expected-mtool.json").read_text())[name]
    gold = list(formats.read(data / f"samples/{bank}.mrp"))[:40]
    found = counts(gold, list(formats.read(data / "scoring" / name)), bank)
    assert found == {kind: Counts(**official[kind]) for kind in ("all", *KINDS)}
