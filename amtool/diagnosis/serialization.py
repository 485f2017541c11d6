"""A diagnosis as JSON. Its keys are a promise to users' scripts: see docs/guides/diagnosis.md.

Every list under a key `systems` has the order of the command line.
"""

from collections.abc import Iterable, Sequence

from amtool.diagnosis.arcs import Arc, Parse
from amtool.diagnosis.difficulty import Setting
from amtool.diagnosis.examples import Example
from amtool.diagnosis.relations import Relation
from amtool.diagnosis.report import Diagnosis
from amtool.diagnosis.significance import Difference
from amtool.diagnosis.skew import Skew
from amtool.diagnosis.slices import Slice

Json = dict[str, object]
_FRACTIONS = ("precision", "recall", "f1")
_COUNTS = ("gold", "system", "correct", *_FRACTIONS)
_SLICE_COUNTS = ("gold", "system", "gold_correct", "system_correct", *_FRACTIONS)
_FREQUENCY = ("test", "reference", "test_share", "reference_share", "ratio", "p", "significant")


def to_dict(diagnosis: Diagnosis) -> Json:
    """Convert a diagnosis to what `diagnose --json` writes."""
    differences, concept_confusions = diagnosis.differences, None
    if diagnosis.concepts is not None:
        concept_confusions = [
            {"gold": gold, "system": system, "counts": counts}
            for (gold, system), counts in diagnosis.concepts.items()
        ]
    return {
        "gold": diagnosis.gold,
        "graphbank": diagnosis.graphbank,
        "sentences": diagnosis.evaluations[0].sentences,
        "systems": [
            {"name": name, "missing": evaluation.missing, "scores": evaluation.to_dict()}
            for name, evaluation in zip(diagnosis.systems, diagnosis.evaluations, strict=True)
        ],
        "significance": differences[0].test.to_dict() if len(differences) == 1 else None,
        "differences": list(map(_difference, differences)),
        "hard_relations": [relation.label for relation in diagnosis.hard],
        "hard_criteria": {"min_count": diagnosis.min_count, "f1_below": diagnosis.hard_below},
        "relations": {
            relation.label: _relation(relation, diagnosis) for relation in diagnosis.relations
        },
        "concept_confusions": concept_confusions,
        "constructions": {
            scores.name: {**_slice(scores), "examples": _examples(examples)}
            for scores, examples in diagnosis.constructions
        },
        "edge_lengths": _lengths(diagnosis.edge_lengths),
        "sentence_lengths": _lengths(diagnosis.sentence_lengths),
        "skew": _skew(diagnosis.skew) if diagnosis.skew else None,
        "difficulty": list(map(_setting, diagnosis.difficulty)) or None,
    }


def _fields(value: object, keys: Iterable[str]) -> Json:
    return {key: getattr(value, key) for key in keys}


def _difference(difference: Difference) -> Json:
    fields = _fields(difference, ("systems", "gap", "corrected_p", "significant"))
    return fields | difference.test.to_dict()


def _relation(relation: Relation, diagnosis: Diagnosis) -> Json:
    return {
        "gold": relation.gold,
        "mean_f1": relation.mean_f1,
        "systems": [_fields(counts, _COUNTS) for counts in relation.counts],
        "confusions": [
            {"kind": confusion.kind, "instead": confusion.instead, "counts": counts}
            for confusion, counts in diagnosis.confusions.items()
            if confusion.label == relation.label
        ],
        "examples": _examples(diagnosis.examples.get(relation.label, ())),
    }


def _examples(examples: Sequence[Example]) -> list[Json]:
    return [
        {
            "id": example.id,
            "text": example.gold.text,
            "gold": _edge(example.arc, example.gold),
            "systems": [
                {"edge": _edge(arc, parse), "mistake": confusion.kind if confusion else None}
                for parse, arc, confusion in example.answers
            ],
        }
        for example in examples
    ]


def _edge(arc: Arc | None, parse: Parse) -> Json | None:
    if arc is None:
        return None
    return {
        "label": arc.label,
        "head": None if arc.head is None else _node(arc.head, parse),
        "dependent": _node(arc.dependent, parse),
    }


def _node(node: int, parse: Parse) -> Json:
    found = parse.nodes[node]
    return {"concept": found.concept, "text": parse.text_of(node), "span": found.span}


def _slice(scores: Slice) -> Json:
    return {
        "gold": scores.gold,
        "systems": [_fields(counts, _SLICE_COUNTS) for counts in scores.counts],
    }


def _lengths(slices: Sequence[Slice]) -> list[Json]:
    return [{"lengths": scores.lengths, **_slice(scores)} for scores in slices]


def _skew(skew: Skew) -> Json:
    return {
        **_fields(skew, ("reference", "sentences", "coverage")),
        "relations": {
            each.label: _fields(each, ("representation", *_FREQUENCY)) for each in skew.frequencies
        },
        "systems": [
            {"score": score, "reweighted": reweighted}
            for score, reweighted in zip(skew.scores, skew.reweighted, strict=True)
        ],
    }


def _setting(setting: Setting) -> Json:
    return {
        "setting": setting.name,
        "components": setting.components,
        "sentences": setting.sentences,
        "overall": _fields(setting.overall, _COUNTS),
        "relations": {label: _fields(each, _COUNTS) for label, each in setting.relations.items()},
    }
