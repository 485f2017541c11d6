"""The tables of a diagnosis, and the words that go with them.

The terminal report and the HTML page both take their tables from `Findings`, so they say the same.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import PurePath

from amtool.diagnosis.mistakes import Confusion, Kind
from amtool.diagnosis.relations import Relation, mean, totals
from amtool.diagnosis.report import Diagnosis
from amtool.diagnosis.skew import LEVEL, Frequency, Representation, Skew
from amtool.diagnosis.slices import Slice, SliceCounts
from amtool.display.scores import span
from amtool.display.tables import DASH, Cell, Column, Table, count, heading, number, percent
from amtool.errors import plural
from amtool.scoring import Counts

_MISTAKES = {
    Kind.LABEL: "labelled {}",
    Kind.REVERSED: "reversed",
    Kind.DEPENDENT: "wrong dependent",
    Kind.HEAD: "wrong head",
    Kind.HEAD_AND_LABEL: "wrong head, labelled {}",
    Kind.MISSING_NODE: "missing, with a node",
    Kind.MISSING: "missing",
    Kind.SPURIOUS: "spurious",
}
_REPRESENTATIONS = {
    Representation.OVER: "over-represented",
    Representation.UNDER: "under-represented",
    Representation.EVEN: "",
    Representation.ABSENT: "absent",
    Representation.NEW: "not in the reference",
}
_METRICS = 3  # the first ones; `evaluate` shows them all
_BRIEF = 15  # the rows of a long tail that a terminal shows
_NAMED = 5  # the relations that a note lists
_LONGEST = 200  # the rows of a long tail that any report shows


def describe(confusion: Confusion) -> str:
    """Put a class of mistakes into words, such as "wrong head, labelled obj"."""
    if confusion.kind is Kind.REVERSED and confusion.instead:
        return f"reversed, labelled {confusion.instead}"
    return _MISTAKES[confusion.kind].format(confusion.instead)


@dataclass(frozen=True)
class Findings:
    """Builds the tables of a diagnosis. The template `report.html` calls its methods by name."""

    diagnosis: Diagnosis

    @cached_property
    def names(self) -> list[str]:
        """The shortest names that tell the systems apart: `old` for `runs/dev-old.mrp`."""
        paths = self.diagnosis.systems
        stems = [PurePath(path.removesuffix(".gz")).stem for path in paths]
        # Each column has the same part of every stem, up to and with its separator.
        columns = zip(*(re.findall(r".*?[-_.]", stem) for stem in stems), strict=False)
        shared = takewhile(lambda column: len(column) > 1 and len(set(column)) == 1, columns)
        cut = sum(len(column[0]) for column in shared)
        folders = [PurePath(path).parent.name for path in paths]
        for names in ([stem[cut:] for stem in stems], folders, list(paths)):
            if all(names) and len(set(names)) == len(names):
                return names
        return [f"{path} ({position})" for position, path in enumerate(paths, 1)]

    @property
    def subject(self) -> str:
        """The line that names the gold corpus and gives its size."""
        diagnosis = self.diagnosis
        sentences = plural(diagnosis.evaluations[0].sentences, "sentence")
        edges = plural(totals(diagnosis.relations)[0].gold, "edge")
        return f"{diagnosis.gold} ({diagnosis.graphbank}): {sentences}, {edges}"

    def scores(self) -> Table:
        """Tabulate each system's first few metrics, with the interval of the main one."""
        diagnosis = self.diagnosis
        metrics = diagnosis.evaluations[0].shown_metrics[:_METRICS]
        columns = [Column(m.title if m.accuracy else f"{m.title} F1") for m in metrics]
        rows = []
        for name, path, evaluation in zip(
            self.names, diagnosis.systems, diagnosis.evaluations, strict=True
        ):
            counts = evaluation.totals
            scores = (counts[m.key].recall if m.accuracy else counts[m.key].f1 for m in metrics)
            first, *others = map(percent, scores)
            interval = evaluation.intervals[metrics[0].key]
            ends = Cell(span(interval), interval[0]) if interval else Cell(DASH)
            rows.append([Cell(name), first, ends, *others, Cell(path)])
        columns.insert(1, Column("95% interval"))
        notes = dict.fromkeys(note for each in diagnosis.evaluations for note in each.notes)
        note = " ".join(["All scores are in percent.", *notes])
        return Table("Scores", note, [heading("System"), *columns, heading("File")], rows)

    def differences(self) -> Table:
        """Tabulate whether each two systems differ in the main metric."""
        found = self.diagnosis.differences
        rows = []
        for each in found:
            first, second = (self.names[system] for system in each.systems)
            better = second if each.gap > 0 else first
            finding = f"{better} is better" if each.significant else "no significant difference"
            p = Cell(f"{each.corrected_p:.4f}", each.corrected_p)
            gap = number(100 * each.gap, "+.2f")
            rows.append([Cell(first), Cell(second), gap, p, Cell(finding)])
        title = self.diagnosis.evaluations[0].metrics[0].title
        note = (
            f"The second system's score less the first's ({title}), and a paired randomisation "
            f"test. They differ if p < {LEVEL}"
        )
        note += ", corrected for the number of pairs." if len(found) > 1 else "."
        columns = [heading("First"), heading("Second"), Column("Difference"), Column("p")]
        return Table("Do the systems differ?", note, [*columns, heading("Finding")], rows)

    def hard_relations(self) -> Table:
        """Tabulate the scores of the hard relations, with a note on what counts as hard."""
        diagnosis = self.diagnosis
        test = f"{plural(diagnosis.min_count, 'gold edge')} or more and a mean F1 below"
        test += f" {percent(diagnosis.hard_below).text}"
        note = (
            f"Those with {test}, hardest first." if diagnosis.hard else f"No relation has {test}."
        )
        return self._relations("Hard relations", note, diagnosis.hard)

    def relations(self) -> Table:
        """Tabulate the scores of all relations."""
        note = "Precision (P) and recall (R). A dash marks a fraction of no edges."
        return self._relations("All relations", note, self.diagnosis.relations)

    def confusions(self) -> Table:
        """Tabulate the commonest classes of mistakes, over all relations."""
        confusions = self.diagnosis.confusions
        rows = [
            [Cell(confusion.label), Cell(describe(confusion)), *map(count, counts)]
            for confusion, counts in confusions.items()
        ]
        columns = [heading("Relation"), heading("Mistake"), *map(Column, self.names)]
        note = "What the systems have in place of gold edges, and how often."
        return Table("Commonest mistakes", note, columns, rows[:_LONGEST], _BRIEF)

    def confusions_of(self, label: str) -> Table:
        """Tabulate the mistakes on one relation, and the other relations that it is put for."""
        cases = defaultdict(list)
        for confusion, counts in self.diagnosis.confusions.items():
            if confusion.label == label:
                cases[describe(confusion)].append(counts)
            elif confusion.instead == label:
                cases[f"put for {confusion.label}"].append(counts)
        sums = {text: list(map(sum, zip(*each, strict=True))) for text, each in cases.items()}
        ranked = sorted(sums, key=lambda text: -sum(sums[text]))
        rows = [[Cell(text), *map(count, sums[text])] for text in ranked]
        relation = next(each for each in self.diagnosis.relations if each.label == label)
        note = f"{plural(relation.gold, 'gold edge')}, mean F1 {percent(relation.mean_f1).text}"
        note += ": hard." if relation in self.diagnosis.hard else "."
        return Table(label, note, [heading("Mistake"), *map(Column, self.names)], rows, _BRIEF // 2)

    def concepts(self, confusions: Mapping[tuple[str | None, str | None], Sequence[int]]) -> Table:
        """Tabulate the commonest pairs of a gold concept and a wrong one."""
        rows = [
            [Cell(gold or DASH), Cell(system or DASH), *map(count, counts)]
            for (gold, system), counts in confusions.items()
        ]
        columns = [heading("Gold"), heading("System"), *map(Column, self.names)]
        note = "Nodes that Smatch pairs, but whose concepts differ. A dash marks no node."
        return Table("Commonest wrong concepts", note, columns, rows[:_LONGEST], _BRIEF)

    def constructions(self) -> Table:
        """Tabulate the scores of the constructions."""
        slices = [scores for scores, _ in self.diagnosis.constructions]
        note = "Recall is over a construction's gold edges, and precision over the system's."
        return self._slices("Constructions", note, "Construction", slices)

    def lengths(self) -> list[Table]:
        """Tabulate the scores by edge length, and by sentence length."""
        diagnosis = self.diagnosis
        return [
            self._slices(
                "Edge length", "Neighbouring words are 1 apart.", "Words", diagnosis.edge_lengths
            ),
            self._slices(
                "Sentence length",
                "The edges of sentences of each length.",
                "Words",
                diagnosis.sentence_lengths,
            ),
        ]

    def skew(self, skew: Skew) -> Table:
        """Tabulate the relations whose share differs between the test set and the reference."""
        skewed = [each for each in skew.frequencies if each.significant]
        test = f"differs at p < {LEVEL}, corrected for their number"
        note = f"Against {skew.reference} ({plural(skew.sentences, 'sentence')}). "
        if skewed:
            note += f"Relations whose share {test}: {len(skewed)} of {len(skew.frequencies)}."
        else:
            note += f"Of {plural(len(skew.frequencies), 'relation')}, none has a share that {test}."
        others = [each for each in skew.frequencies if not each.significant]
        note += _one_sided("Absent from the test set", [f for f in others if not f.test])
        note += _one_sided("Not in the reference", [f for f in others if not f.reference])
        return Table("Test-set skew", note, _frequency_columns(), list(map(_frequency, skewed)))

    def unskewed(self, skew: Skew) -> Table:
        """Tabulate the frequencies of the relations that `skew` leaves out, by rising p."""
        rows = [_frequency(each) for each in skew.frequencies if not each.significant]
        note = "Their shares differ by no more than chance would explain."
        return Table("Other relations", note, _frequency_columns(), rows)

    def reweighted(self, skew: Skew) -> Table:
        """Tabulate each system's score before and after reweighting to the reference."""
        main = self.diagnosis.evaluations[0].metrics[0]
        note = (
            f"{main.title if main.accuracy else 'The F1 of the edges'}, if the test set had its "
            "relations in the reference's proportions. They cover "
            f"{percent(skew.coverage).text}% of the reference's edges."
        )
        rows = [
            [Cell(name), percent(old), percent(new), number(100 * (new - old), "+.2f")]
            for name, old, new in zip(self.names, skew.scores, skew.reweighted, strict=True)
        ]
        columns = [heading("System"), *map(Column, ("Measured", "Reweighted", "Change"))]
        return Table("Reweighted score", note, columns, rows)

    def difficulty(self) -> Table:
        """Tabulate the hard relations' scores on the test set and in each cross-validation."""
        diagnosis, settings = self.diagnosis, self.diagnosis.difficulty
        lines = [
            ("all relations", totals(diagnosis.relations), [each.overall for each in settings])
        ]
        lines += [
            (r.label, [*r.counts], [s.relations[r.label] for s in settings]) for r in diagnosis.hard
        ]
        rows = []
        for label, on_test_set, by_setting in lines:
            row = [Cell(label), *_mean(on_test_set)]
            for counts in by_setting:
                row += _mean([counts])
            rows.append(row)
        groups = ["Test set", *(setting.name for setting in settings)]
        columns = [Column(title, group) for group in groups for title in ("Gold", "P", "R")]
        note = (
            "Each hard relation on the test set (the mean of the systems), and on the whole "
            f"treebank ({plural(settings[0].sentences, 'sentence')}) by cross-validation."
        )
        return Table("Difficulty", note, [heading("Relation"), *columns], rows)

    def _relations(self, title: str, note: str, relations: Iterable[Relation]) -> Table:
        rows = [_scores(relation.label, relation.counts) for relation in relations]
        return Table(title, note, self._columns("Relation"), rows)

    def _slices(self, title: str, note: str, first: str, slices: Iterable[Slice]) -> Table:
        rows = [
            _scores(each.name, each.counts, each.lengths[0] if each.lengths else None)
            for each in slices
        ]
        return Table(title, note, self._columns(first), rows)

    def _columns(self, first: str) -> list[Column]:
        several = len(self.names) > 1
        groups = self.names if several else [""]
        sides = [Column(title, group) for group in groups for title in ("P", "R")]
        return [heading(first), Column("Gold"), Column("Mean F1" if several else "F1"), *sides]


def _scores(
    name: str, counts: Sequence[Counts | SliceCounts], rank: int | None = None
) -> list[Cell]:
    """Build a row of gold count, mean F1, and each system's P and R. The name sorts by `rank`."""
    f1 = percent(mean(each.f1 for each in counts), bar=True)
    sides = (percent(side) for each in counts for side in (each.precision, each.recall))
    return [Cell(name, rank), count(counts[0].gold), f1, *sides]


def _mean(counts: Sequence[Counts]) -> list[Cell]:
    precision, recall = mean(c.precision for c in counts), mean(c.recall for c in counts)
    return [count(counts[0].gold), percent(precision), percent(recall, bar=True)]


def _one_sided(title: str, relations: Sequence[Frequency]) -> str:
    """Name the commonest of the relations that only one corpus has, if there are any."""
    if not relations:
        return ""
    ranked = sorted(relations, key=lambda each: -(each.test + each.reference))
    names = ", ".join(each.label for each in ranked[:_NAMED])
    more = f" and {len(ranked) - _NAMED} more" if ranked[_NAMED:] else ""
    return f" {title}, perhaps by chance: {names}{more}."


def _frequency_columns() -> list[Column]:
    sides = [Column(title, side) for side in ("Test", "Reference") for title in ("Edges", "%")]
    return [heading("Relation"), *sides, Column("Ratio"), Column("p"), heading("Finding")]


def _frequency(each: Frequency) -> list[Cell]:
    finding = _REPRESENTATIONS[each.representation]
    if finding and not each.significant:
        finding += ", perhaps by chance"
    return [
        Cell(each.label),
        count(each.test),
        percent(each.test_share),
        count(each.reference),
        percent(each.reference_share),
        number(each.ratio, ".2f"),
        Cell("<0.001" if each.p < 0.001 else f"{each.p:.3f}", each.p),
        Cell(finding),
    ]
