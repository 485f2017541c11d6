"""From the network's scores to well-typed trees with licensed labels, in numpy alone.

`outputs` numbers the classes that are scored, `structure` picks heads, edge labels and supertags,
and `lexicon` picks lexical labels, by the `usage` of each word in training.

As in `decoding`, array shapes count B sentences, their N rows (one per token and artificial root),
and the T rows of the longest.
"""
