"""Where a parser fails, and how far its test score can be trusted, after Bosco and Lavelli.

Start at `report.diagnose`. It puts the gold and the systems' graphs in common terms (`arcs`), and
then measures them: by label (`relations`), by kind of error (`mistakes`), by construction and
length (`slices`), against a reference corpus (`skew`) and against a cross-validation
(`difficulty`). `crossval` runs the cross-validation itself.
"""
