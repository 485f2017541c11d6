"""Training: from corpora and settings to a model folder.

`run.train` goes through these steps:

1. `tasks` decomposes each corpus into trees (`trees`, `tree_cache`), and adds variants of them
   (`augmentation`).
2. `initialization` builds the vocabularies and the model, and `batching` plans the epochs.
3. `loop` runs Lightning on the `learner`. After each epoch, `selection` scores the dev sets, saves
   the best model and leaves a checkpoint (`checkpoints`).

Importing this package loads none of its modules, so that a mistake in the settings or the paths is
reported before torch has started.
"""
