"""Small corpora for the bank that learns its rules, made by grammars that were written for it."""

import json
from random import Random

NOUNS = {"Hunde": "hund", "Pferde": "pferd", "Kinder": "kind", "Fische": "fisch", "Leute": "mensch"}
VERBS = {"such": "suchen", "mal": "malen", "hör": "hören", "kauf": "kaufen", "zähl": "zählen"}
ADJECTIVES = ["klein", "braun", "still"]
NAMES = ["Ada", "Bruno", "Carla Roth", "Emil"]


def boxes(count, seed=0):
    """German in PENMAN: each concept is in a scope, and each verb has a wordless time."""
    random = Random(seed)
    return "".join(_boxed(f"{seed}.{number}", random) for number in range(count))


def _boxed(id, random):
    name, noun, stem = (random.choice(list(each)) for each in (NAMES, NOUNS, VERBS))
    adjective = random.choice([None, random.choice(ADJECTIVES)])
    is_past, is_negated = random.random() < 0.5, random.random() < 0.3
    words = [name, stem + ("te" if is_past else "t")]
    time = f'(t / "zeit" :tense {"past" if is_past else "now"})'
    verb = f'(v / "{VERBS[stem]}.v" :agent p :when {time}'
    members = ":holds t"
    if stem != "zähl":
        words += ["die", *([f"{adjective}en"] if adjective else []), noun]
        quality = f' :quality (a / "{adjective}.a")' if adjective else ""
        verb += f' :theme (n / "{NOUNS[noun]}.n"{quality})'
        members += " :holds n" + (" :holds a" if adjective else "")
    clause = f":holds {verb}) {members}"
    if is_negated:
        words.append("nicht")
        clause = f':not (c / "scope" {clause})'
    graph = f'(b / "scope" :holds (p / "person" :name "{name}") {clause})'
    return f"# ::id {id}\n# ::snt {' '.join(words)}.\n{graph}\n\n"


def units(count):
    """MRP whose nodes have no labels, and whose leaves are anchored to words."""
    random, lines = Random(0), []
    for number in range(count):
        words = [random.choice(NAMES[:2]), random.choice(list(VERBS)) + "t", "die"]
        words.append(random.choice(list(NOUNS)))
        text, nodes = " ".join(words), []
        for at, word in enumerate(words):
            start = text.index(word)
            nodes.append({"id": at, "anchors": [{"from": start, "to": start + len(word)}]})
        nodes += [{"id": 4}, {"id": 5}, {"id": 6}]
        edges = [(6, 5, "H"), (5, 0, "A"), (5, 1, "P"), (5, 4, "A"), (4, 2, "F"), (4, 3, "C")]
        edges = [{"source": a, "target": b, "label": label} for a, b, label in edges]
        fields = {"id": str(number), "framework": "units", "flavor": 1, "input": text}
        lines.append(json.dumps(fields | {"tops": [6], "nodes": nodes, "edges": edges}))
    return "\n".join(lines) + "\n"
