import pytest

from amtool.errors import AmtoolError
from amtool.util.toml_tables import line_of, read_table

TABLE = """# é
name = "Zoë"

[[rows]]
label = "a"

[[rows]]
# label = "b"
"label" = "name = c"
"""


@pytest.mark.parametrize(
    "text",
    ["\ufeff" + TABLE, TABLE.replace("\n", "\r\n"), TABLE.replace("\n", " \t\r"), TABLE.rstrip()],
)
def test_a_table_as_people_save_it_gives_the_clean_result(tmp_path, text):
    (tmp_path / "é a.TOML").write_bytes(text.encode())
    table, lines = read_table(tmp_path / "é a.TOML")
    assert table == {"name": "Zoë", "rows": [{"label": "a"}, {"label": "name = c"}]}
    keys = [("name", None), ("label", 0), ("label", 1), ("absent", 1)]
    assert [line_of(key, lines, row) for key, row in keys] == [2, 5, 9, 7]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TABLE.encode("latin-1"), "a:1: the file is not utf-8 text; save it as UTF-8"),
        (TABLE.encode("utf-16"), "a:1: .*not utf-8 text; save it as UTF-8"),
        ("\nname = “a”".encode(), "a:2: this is not valid TOML.*straight quotes"),
        (b"a = " + b"[" * 5000, "a: the TOML is nested too deeply"),
        (b"a = " + b"9" * 5000, "a: .*too long a number"),
    ],
    ids=["latin-1", "utf-16", "curly quotes", "deep", "long number"],
)
def test_a_table_that_cannot_be_read_names_the_cause(tmp_path, content, message):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(AmtoolError, match=message):
        read_table(tmp_path / "a")
