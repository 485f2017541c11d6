"""The benchmark's groups of rows. Each parses its sentences, checks them and holds a floor."""

import gzip
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from pathlib import Path

import amtool
from benchmarks.meaning import against_gold, fillers, read_amr, read_dm, read_eds, tables
from benchmarks.meaning.cases import Case, marked
from benchmarks.meaning.completeness import kept_words, quantifier_faults
from benchmarks.meaning.graphs import Graph, of_sentence, read_mrp
from benchmarks.meaning.licences import learn
from benchmarks.meaning.styles import typings
from benchmarks.meaning.table import Row, total

Check = Callable[[Graph, Case], bool]

READERS: dict[str, tuple[Check, Check]] = {
    "eds": (read_eds.has_values, read_eds.has_negation),
    "dm": (read_dm.has_values, read_dm.has_negation),
    "amr": (read_amr.has_values, read_amr.has_negation),
}


class Unavailable(Exception):
    """A group lacks its corpus, or does not apply to the graphbank."""


@dataclass
class Bench:
    """The options of a run, and the parsers that it has loaded."""

    model: str | None
    graphbank: str
    data: Path | None
    sentences: int
    split: str
    seed: int
    _parsers: dict[str, amtool.Parser] = field(default_factory=dict)

    def parser(self, graphbank: str) -> amtool.Parser:
        """Return the model's parser for `graphbank`."""
        if graphbank not in self._parsers:
            self._parsers[graphbank] = amtool.load(self.model, graphbank=graphbank)
        return self._parsers[graphbank]

    def parse(self, texts: Iterable[str], graphbank: str | None = None) -> Iterator[Graph]:
        """Yield a graph for each of `texts`, in `graphbank` or else in the run's."""
        return map(of_sentence, self.parser(graphbank or self.graphbank).parse_many(texts))

    def files(self, pattern: str) -> list[Path]:
        """Return the files of the data folder that match `pattern`, or raise `Unavailable`."""
        found = sorted(self.data.glob(pattern)) if self.data else []
        if not found:
            raise Unavailable(f"needs `{pattern}` in `--data`")
        return found


def _values(bench: Bench) -> list[Row]:
    check, _ = READERS[bench.graphbank]
    rows = [
        _judge(bench, f"values: {kind}", fillers.draw(kind, bench.seed), check, 90)
        for kind in fillers.KINDS
    ]
    return [*rows, total("values: all", rows, 97)]


def _negation(bench: Bench) -> list[Row]:
    _, check = READERS[bench.graphbank]
    sentences = tables.load("negation")

    def judge(measure: str, markups: list[str]) -> Row:
        cases = [case for markup in markups for case in typings(marked(markup))]
        return _judge(bench, f"negation: {measure}", cases, check)

    rows = [judge(kind, markups) for kind, markups in sentences["negated"].items()]
    controls = judge("controls left alone", sentences["controls"]["sentences"])
    return [*rows, total("negation: all kept", rows, 98), controls]


def _words(bench: Bench) -> list[Row]:
    check, _ = READERS[bench.graphbank]
    return [
        _judge(bench, f"words: {kind}", [marked(markup) for markup in markups], check)
        for kind, markups in tables.load("words").items()
    ]


def _licences(bench: Bench) -> list[Row]:
    _require(bench, "eds")
    texts = _sample(bench.files("text/*.txt*"), bench.sentences)
    gold = bench.files("corpora/eds/train.mrp*") + bench.files("extra/redwoods-*.mrp*")
    irregular = bench.files("lexicons-erg/irregs.tab")[0].read_text(encoding="utf-8")
    licences = learn(chain.from_iterable(map(read_mrp, gold)), irregular.splitlines())
    graphs = list(bench.parse(texts))

    labels = sum(node.is_lexical for graph in graphs for node in graph.nodes)
    unlicensed = [
        f"{graph.text}\n  {graph.written(node.span)!r} became {node.label} {node.constant or ''}"
        for graph in graphs
        for node in licences.unlicensed(graph)
    ]
    faults = [(graph.text, quantifier_faults(graph)) for graph in graphs]
    ill_formed = [f"{text}\n  {'; '.join(found)}" for text, found in faults if found]
    rows = [
        Row("labels that their word does not license", labels, unlicensed, 0, counts_faults=True),
        Row("graphs with well-formed quantifiers", len(graphs), ill_formed, 99.5),
    ]
    words = [(graph.text, *word) for graph in graphs for word in kept_words(graph)]
    for sort in ("negators", "numbers", "names"):
        own = [(text, word, is_kept) for text, each, word, is_kept in words if each == sort]
        lost = [f"{text}\n  no node for {word!r}" for text, word, is_kept in own if not is_kept]
        rows.append(Row(f"{sort} that no node covers", len(own), lost, counts_faults=True))
    return rows


def _properties(bench: Bench) -> list[Row]:
    _require(bench, "eds")
    gold = list(read_mrp(bench.files(f"corpora/eds/{bench.split}.mrp*")[0]))
    pairs = list(zip(gold, bench.parse(graph.text for graph in gold), strict=True))
    return [
        _compare(
            f"`{name}` on nodes that are right, {bench.split}",
            [(a.text, each) for a, b in pairs for each in against_gold.properties(a, b, name)],
            floor,
        )
        for name, floor in (("TENSE", 95), ("NUM", 95), ("SF", 70))
    ]


def _lemmas(bench: Bench) -> list[Row]:
    gold = list(read_mrp(bench.files("samples/dm.mrp")[0]))
    try:
        bench.parser("dm")
    except amtool.AmtoolError as error:
        raise Unavailable(str(error)) from error
    pairs = zip(gold, bench.parse((graph.text for graph in gold), "dm"), strict=True)
    answers = [(a.text, each) for a, b in pairs for each in against_gold.lemmas(a, b)]
    plain = [(text, answer) for text, answer in answers if against_gold.is_plain_lemma(answer)]
    return [
        _compare("DM's lemmas of common nouns and verbs", answers, 98),
        _compare("the same, without *be* and labels of several words", plain),
    ]


def _require(bench: Bench, graphbank: str) -> None:
    if bench.graphbank != graphbank:
        raise Unavailable(f"needs `-g {graphbank}`")


def _judge(
    bench: Bench, measure: str, cases: Sequence[Case], check: Check, floor: float | None = None
) -> Row:
    failures = [
        f"{_visible(case.text)}\n  wanted: {case.describe()}\n  got: {graph.describe()}"
        for case, graph in zip(cases, bench.parse(case.text for case in cases), strict=True)
        if not check(graph, case)
    ]
    return Row(measure, len(cases), failures, floor)


def _compare(
    measure: str, answers: Sequence[tuple[str, against_gold.Answer]], floor: float | None = None
) -> Row:
    failures = [
        f"{text}\n  {answer.word!r}: wanted {answer.gold}, got {answer.found}"
        for text, answer in answers
        if answer.gold != answer.found
    ]
    return Row(measure, len(answers), failures, floor)


def _visible(text: str) -> str:
    return "".join(char if char.isprintable() else f"<U+{ord(char):04X}>" for char in text)


def _sample(paths: Sequence[Path], count: int) -> list[str]:
    # The files are shuffled already, so their first lines are a fair sample.
    heads = []
    for path in paths:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
            heads.append(list(islice(filter(None, map(str.strip, lines)), count)))
    return list(islice(filter(None, chain.from_iterable(zip_longest(*heads))), count))


GROUPS: dict[str, Callable[[Bench], list[Row]]] = {
    "values": _values,
    "negation": _negation,
    "words": _words,
    "licences": _licences,
    "properties": _properties,
    "lemmas": _lemmas,
}
