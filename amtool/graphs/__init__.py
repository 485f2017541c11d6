"""Tokens, graphs and sentences, and the conventions of their kinds: what every stage passes on.

`graph` defines the values. `bilexical` and `dependencies` say how SDP graphs and dependency trees
are held in them, `declarations` what kind each graphbank is, and `labels` coarsens edge labels.
"""
