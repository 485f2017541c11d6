"""Words that mean something to amtool in several of its layers."""

CARG = "carg"  # the property that holds a node's constant
ART_ROOT = "ART-ROOT"  # the form and the label of the artificial root
BLANK = "--EMPTY--"  # no sentence or no label, in a format that needs one
