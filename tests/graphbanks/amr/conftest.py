import pytest

from amtool import formats
from amtool.graphbanks.pipeline import Pipeline


@pytest.fixture(scope="session")
def corpus(fixtures):
    return list(formats.read(fixtures / "amr/train.amr"))


def trained(corpus, **options):
    """The pipeline as training leaves it: it has learned to align, and remembers the trees."""
    pipeline = Pipeline("amr", **options).fit(corpus)
    return pipeline.remember((s.tokens, s.tree) for s, _, _ in map(pipeline.decompose, corpus))


@pytest.fixture(scope="session")
def fitted(corpus):
    return trained(corpus)


@pytest.fixture
def amr(tmp_path):
    """Read one sentence, given its text, its graph and any further comments."""

    def read(text, graph, comments=""):
        path = tmp_path / "one.amr"
        path.write_text(f"# ::id one\n# ::snt {text}\n{comments}\n{graph}\n", encoding="utf-8")
        return next(formats.read(path))

    return read
