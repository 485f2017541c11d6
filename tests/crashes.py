"""What a folder would hold if the process were killed at any one of its file operations."""

import os
import shutil
from contextlib import contextmanager

import pytest

OPERATIONS = ("fsync", "replace", "unlink", "rmdir", "mkdir")


def contents(folder):
    found = sorted(folder.rglob("*"))
    return {str(at.relative_to(folder)): at.is_file() and at.read_bytes() for at in found}


@contextmanager
def crash_states(folder, scratch):
    """Yield a list that gains a copy of the folder, in `scratch`, for each state that it passes."""
    copies, seen, busy = [], [], []

    def watched(operation):
        def call(*arguments, **options):
            if not busy:
                busy.append(True)
                if (state := contents(folder)) not in seen:
                    seen.append(state)
                    copies.append(shutil.copytree(folder, scratch / str(len(copies))))
                busy.clear()
            return operation(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in OPERATIONS:
            patch.setattr(os, name, watched(getattr(os, name)))
        yield copies
