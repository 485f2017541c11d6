import io

from amtool.display.figures import ArcDiagram, Arrow, Diagram, Label, Panel, Picture, Supertag, Word
from amtool.display.terminal_pictures import show_pictures


def table(words, arrows, width=80):
    stream, tree = io.StringIO(), ArcDiagram(tuple(words), tuple(arrows), is_tree=True)
    show_pictures([Picture("title", "text", (), (Panel("tree", tree),))], stream, width)
    return stream.getvalue().splitlines()[5:]


def test_a_long_supertag_goes_on_below_and_the_arcs_stay_whole():
    tag = Supertag(Diagram((), ()), "(a / compound :ARG1 (b<s>) :ARG2 (c<o>))", "()")
    words = [Word(Label("猫"), supertag=tag), Word(Label("sat"))]
    assert table(words, [Arrow(1, 0, "x"), Arrow(None, 1, "y")], width=56) == [
        "  ┌► 1  猫    2     x     ()    (a / compound :ARG1",
        "  │                             (b<s>) :ARG2 (c<o>))",
        "  └● 2  sat   0     y",
    ]


def test_words_that_hang_from_an_ignored_word_keep_their_arc():
    words = [Word(Label(form)) for form in "abcd"]
    rows = table(words, [Arrow(None, 0, "x"), Arrow(0, 1, "x"), Arrow(2, 3, "x")])
    assert [row[2:4] for row in rows] == ["┌●", "└►", "┌ ", "└►"]
