import pytest
from hypothesis import given
from hypothesis import strategies as st

from amtool.decomposition.templates import expand, template_for, templates_for
from amtool.graphs.graph import Token


@pytest.mark.parametrize(
    ("label", "seen", "unseen", "expected"),
    [
        ("_sing_v_1", Token("sang", lemma="sing"), Token("ran", lemma="run"), "_run_v_1"),
        ("_publish_v_1", Token("publishing"), Token("tweeting"), "_tweet_v_1"),
        ("happy", Token("happily"), Token("lazily"), "lazy"),
        ("Ada", Token("Ada", lemma="ada"), Token("McCoy", lemma="mccoy"), "McCoy"),
        ("_mister_n_1", Token("Mr."), Token("Dr."), "_mister_n_1"),
    ],
)
def test_a_template_carries_over_to_an_unseen_word(label, seen, unseen, expected):
    assert expand(template_for(label, seen), unseen) == expected


def test_a_word_inside_a_longer_one_is_not_copied():
    assert templates_for("_about_p", Token("a")) == ["_about_p"]


def test_a_template_does_not_fit_a_token_that_lacks_its_field():
    assert expand("$REPL$", Token("cat")) is None


PIECES = st.sampled_from(["$LEMMA$", "$", "_", "cat", "cats", "DOLLAR", "[:-1]", "é", " "])
TEXTS = st.lists(PIECES, min_size=1, max_size=4).map("".join)


@given(TEXTS, TEXTS, TEXTS)
def test_every_template_gives_its_label_back(label, form, lemma):
    token = Token(form, lemma=lemma)
    assert {expand(template, token) for template in templates_for(label, token)} == {label}
    assert template_for(label, token) == templates_for(label, token)[0]
