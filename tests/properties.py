"""Tense and number for the EDS fixtures, which have none, by the endings of their words."""

from dataclasses import replace

PAST = ("ed", "saw", "ate", "slept", "found", "said")


def inflected(sentence):
    def with_properties(node):
        word = sentence.text[slice(*node.anchors[0])].rstrip(".")
        if "_n_" in node.label:
            added = ("PERS", "3"), ("NUM", "pl" if word.endswith(("s", "mice")) else "sg")
        elif "_v_" in node.label:
            added = ("SF", "prop"), ("TENSE", "past" if word.endswith(PAST) else "pres")
        else:
            return node
        return node._replace(properties=(*node.properties, *added))

    nodes = tuple(map(with_properties, sentence.graph.nodes))
    return replace(sentence, graph=replace(sentence.graph, nodes=nodes))
