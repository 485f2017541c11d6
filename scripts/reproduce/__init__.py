"""Table 1 of Lindemann, Groschwitz and Koller (2019), on whichever corpora are at hand.

`corpora` and `systems` say what there is, `plan` pairs them into runs, `runner` does one run, and
`table` sets the scores beside the paper's. docs/guides/reproducing.md is the manual.
"""
