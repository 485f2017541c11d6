import torch

from amtool.network import embeddings
from amtool.network.embeddings import Spelling
from amtool.network.inputs import SPELLING


def test_the_table_that_parsing_uses_gives_what_the_convolution_does():
    torch.manual_seed(0)
    spelling, words = Spelling(30, 12), torch.randint(30, (7, SPELLING))
    with torch.inference_mode():
        by_table = spelling(words)
    torch.testing.assert_close(by_table, spelling(words).detach())


def test_only_a_cpu_uses_the_table(monkeypatch):
    monkeypatch.delattr(embeddings, "embedding_bag")
    spelling, words = Spelling(30, 12).to("meta"), torch.randint(30, (7, SPELLING), device="meta")
    with torch.inference_mode():
        assert spelling(words).shape == (7, 12)
