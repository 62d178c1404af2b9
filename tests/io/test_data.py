"""Files and objects of data give the right numbers, or a refusal that names the cause."""

import pickle
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from certify.claims.errors import BadInput
from certify.io.data import sheet
from certify.io.data.reading import Reading, open_table


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "t.csv").write_bytes(text.encode())
        return tmp_path / "t.csv"

    return save


def reading(data, columns="all", header=None, all_rows=False):
    table = open_table(data, header, [] if columns == "all" else columns)
    return Reading(table, table.several(columns), all_rows)


def numbers(*given, **options):
    """The floats, which must be those of the exact texts."""
    floats = reading(*given, **options).floats()
    exact = [float(Fraction(text)) for _, text in reading(*given, **options).texts()]
    assert floats.ravel().tolist() == exact
    return floats.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "0.1,-2\n1234.5,3e-2\n",
        "\ufeffTrial 7, March\r\n\r\nA;B\r\n0,1;−2\r\n;\r\n1.234,5;0,03\r\n",
        'a,b\n"0,1",-2\n"1234,5","3,0E-02"\n',
        'a,b,\n1/10,-2,\n"1,234.5",.03,\n',
        "# saved by numpy\n1.0e-01 -2.0e+00\n1.2345e+03   3.0e-02\n",
        "# a,b\n0.1,-2\n# a remark\n1234.5,0.03\n",
        "# one, two\na,b\n0.1,-2\na,b\n1234.5,0.03\n",
        "0,1 -2\n1234,5 0,03\n",
        ",0,1\n0,0.1,-2\n1,1234.5,0.03\n",
        '"a","b"\n"1",0.1,-2\n"2",1234.5,0.03\n',
        '"a" "b"\n"1" 0.1 -2\n"2" 1234.5 0.03\n',
        "Rows,2\nExported,today\n\nname,Na,PM2.5\nAda,0.1,-2\nBo,1234.5,0.03\n",
        "Scores,,\nname,a,b\nAda,0.1,-2\nBo,1234.5,0.03\n",
        "tag,a,b\n#cats,0.1,-2\n# of dogs,1234.5,0.03\n",
        "state,a,b\nSD,0.1,-2\nNA,1234.5,0.03\n",
        "Total cholesterol,0.1,-2\nMean age,1234.5,0.03\n",
        "sep=;\na;b\n0,1;-2\n1234,5;0,03\n",
        ",,,\n,a,b,\n,0.1,-2,\n,1234.5,0.03,\n",
    ],
)
def test_numbers_as_spreadsheets_save_them(saved, text):
    assert numbers(saved(text)) == [[0.1, -2], [1234.5, 0.03]]


def test_labels_lines_and_titles(saved):
    path = saved('Scores\n\nplayer,x,day\n"Li, Bo",1,2024-01-02\n\nAda,2,3/4/2024\n')
    table = open_table(path)
    found = Reading(table, table.numeric)
    assert list(found.texts()) == [(4, "1"), (6, "2")]
    assert found.labels.names == ["player", "day"]
    assert found.labels.rows() == [("Li, Bo", "2024-01-02"), ("Ada", "3/4/2024")]
    assert table.notes == ["Passed over as titles: down to line 1, 'Scores'."]


def test_a_number_counts_every_column_and_a_name_wins(saved):
    path = saved("gene,z,Z,2nd,1\nA,1.5,2.5,3.5,4.5\nB,1.5,2.5,3.5,4.5\n")
    chosen = {name: numbers(path, [name], True)[0][0] for name in (2, "z", "Z", "2ND", "1", "5")}
    assert chosen == {2: 1.5, "z": 1.5, "Z": 2.5, "2ND": 3.5, "1": 4.5, "5": 4.5}
    for names, cause in [(["y"], "no column 'y'"), ([0], "no column"), (["z", 2], "twice")]:
        with pytest.raises(BadInput, match=cause):
            numbers(path, names, True)
    with pytest.raises(BadInput, match="several columns 'x'"):
        numbers(saved("x,x\n1.5,2\n"), ["x"])


def test_decimal_commas(saved):
    assert numbers(saved("x\n1,5\n-0,25\n3\n")) == [[1.5], [-0.25], [3]]
    assert numbers(saved("x,y\n1,5\n2,25\n")) == [[1, 5], [2, 25]]
    assert numbers(saved("a;b\n1,234;0,5\n"), ["a"]) == [[1.234]]
    with pytest.raises(BadInput, match="other columns have decimal commas"):
        numbers(saved("a;b\n1.234;0,5\n"), ["a"])


@pytest.mark.parametrize(
    "top", ["0", "2019", "7", "0,1,2", "2019,2021", "1/2024,2/2024", "id,1,2", "NaN", "about 1.5"]
)
def test_a_first_row_in_doubt_is_left_to_the_user(saved, top):
    width = top.count(",") + 1
    path = saved(f"{top}\n" + (",".join(["2.5"] * width) + "\n") * 2)
    with pytest.raises(BadInput, match=r"line 1: .* could be a header or data") as refusal:
        numbers(path)
    assert "pass header=True" in str(pickle.loads(pickle.dumps(refusal.value)))
    assert numbers(path, header=True) == [[2.5] * width] * 2


def test_a_first_row_that_is_settled(saved):
    assert numbers(saved("0\n2\n0\n"), header=False) == [[0], [2], [0]]
    assert numbers(saved("0\n2\n0\n"), header=True) == [[2], [0]]
    assert numbers(saved("4\n-8\n2.5\n")) == [[4], [-8], [2.5]]
    assert numbers(saved("1,2,3\n4,5,6\n")) == [[1, 2, 3], [4, 5, 6]]
    assert numbers(saved("A,28\nB,8\n")) == [[28], [8]]
    assert numbers(saved("land,2019,2020\nFR,3,4\n"), ["2020"]) == [[4]]
    assert numbers(saved("Title,,\nland,2019,2020\nFR,3,4\n"), header=True) == [[3, 4]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,5\n2,25\n", "line 1: '1,5' may be one number or two"),
        ("a;b\n1,234;2\n3;4,500\n", "line 2, column 'a': '1,234' may have a decimal comma"),
        ("a;b\n1,5;2\n3.5;4\n", "line 3, column 'a': '3.5' has a decimal mark"),
        ("a,b,c\n1,2,3\n4,5\n", "line 3, column 'c': a value is missing"),
        ("name,x\nAda,\nBo,2.5\nCy,3.5\n", "line 2, column 'x': a value is missing"),
        ("Ada,\nBo,2.5\nCy,3.5\n", "line 1: 'Ada,' could be"),
        ("Ada,NA\nBo,2.5\nCy,3.5\n", "line 1: 'Ada,NA' could be"),
        ("name,x\nAda,lost\nBo,2.5\nCy,3.5\n", "line 2, column 'x': 'lost' is not"),
        ("name,x\nAda,1.5\nLi,Bo,2.5\nCy,3.5\n", "line 3 has more than"),
        ("x\nlost\n1.5\n2\n", "line 2, column 'x': 'lost' is not"),
        ("x\n1.5\n\n2\n", "line 3 is empty"),
        ("x\n\n1.5\n2\n", "line 2 is empty"),
        ('x\n1.5\n2\n""\n', "line 4, column 'x': a value is missing"),
        ("x\n1.5\n#DIV/0!\n", "line 3, column 'x': '#DIV/0!' is not"),
        ("x\n1e999999999\n", "no column of numbers|line 2"),
        ("x\n1e999\n", "line 2: '1e999' is too large"),
        ("x\n1/0\n", "line 2"),
        ("name,x\nAda,1.5\nTotal (n=1),1.5\n", "line 3: the row 'Total .* summary"),
        ("name,x\nMEAN,1.5\nAda,1.5\n", "line 2: the row 'MEAN'"),
        ("name,x\nAda,1.5\nSD,0\n", "line 3: the row 'SD'"),
        (",name,x\n0,Ada,1.5\n1,Std. dev.,0\n", "line 3: the row 'Std"),
        ("a,b\n", "no column of numbers"),
        ("", "no column of numbers"),
    ],
)
def test_ambiguous_or_damaged_numbers(saved, text, cause):
    with pytest.raises(BadInput, match=cause):
        numbers(saved(text))


def test_a_row_named_like_a_summary_can_be_data(saved):
    assert numbers(saved("name,x\nMean,1.5\nMax,2\n"), all_rows=True) == [[1.5], [2]]


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(sheet, "SAMPLE_LINES", 4)
    monkeypatch.setattr(sheet, "_BLOCK_CELLS", 7)


@pytest.mark.parametrize("separator", ",;\t")
def test_long_files_read_alike_through_numpy_and_without(saved, small_blocks, separator):
    rng, lines, wanted = random.Random(1), ["name|a|b"], []
    labels = {"p": "p", " q ": "q", '"r|s"': f"r{separator}s", '"t\n\nu"': "t\n\nu", ' "v"': "v"}
    for row in range(400):
        label = rng.choice(["p"] * 9 + list(labels)) if row > 3 else "p"
        x = rng.gauss(0, 1)
        a, text = rng.choice([(x, repr(x))] * 20 + [(0.25, "1/4"), (-2.0, "−2"), (3.5, '"3.5"')])
        lines += [f"{label}|{text}|{row}.5"]
        wanted += [(labels[label], a, row + 0.5)]
        lines += rng.choice([[]] * 30 + [[""], ["||"], ["# a remark"], lines[:1]])
    path = saved("\n".join(lines).replace("|", separator))
    found = reading(path)
    values = found.floats().tolist()
    assert [(*a, *b) for a, b in zip(found.labels.rows(), values, strict=True)] == wanted
    assert numbers(path) == values


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A;nan", "line 32, column 'x': a value is missing"),
        ("A;", "line 32, column 'x': a value is missing"),
        ("A;2,5", "line 32, column 'x': '2,5' has a decimal mark"),
        ("A;1;2", "line 32 has more"),
        ("Mean;1", "line 32: the row 'Mean'"),
        ('"A;1', "line 32: a quotation mark"),
    ],
)
def test_a_fault_far_down_is_named(saved, small_blocks, row, cause):
    with pytest.raises(BadInput, match=cause):
        numbers(saved("name;x\n" + "A;1.5\n" * 30 + f"{row}\n" + "A;1.5\n" * 9))


def test_the_limit_on_cells(saved, small_blocks, monkeypatch):
    monkeypatch.setattr(sheet, "MAX_CELLS", 20)
    with pytest.raises(BadInput, match="limit of 20"):
        numbers(saved("1.5\n" * 21))


@pytest.mark.parametrize(
    "data",
    [
        [0.1, -2, 3.5],
        (Fraction(1, 10), np.int64(-2), Decimal("3.5")),
        [[0.1], [-2], [3.5]],
        np.array([0.1, -2, 3.5]),
        np.ma.array([0.1, -2, 3.5]),
        np.array([("a", 0.1), ("b", -2), ("c", 3.5)], dtype=[("name", "U1"), ("x", float)]),
        pd.Series([0.1, -2, 3.5], index=[7, 8, 9], name=0),
        pd.Series([0.1, -2, 3.5], dtype="Float64"),
        pd.DataFrame({2019: [0.1, -2, 3.5]}),
        pd.DataFrame({"name": list("abc"), "x": [0.1, -2, 3.5], "ok": [True, False, True]}),
        pd.DataFrame({"day": pd.date_range("2024-01-01", periods=3), "x": [0.1, -2, 3.5]}),
        pd.DataFrame({"a": list("ppq"), "b": [1, 2, 1], "x": [0.1, -2, 3.5]}).set_index(["a", "b"]),
        {"name": list("abc"), "x": [0.1, -2, 3.5]},
        {1: 0.1, 2: -2, 3: 3.5},
    ],
)
def test_objects_give_their_values_and_never_their_labels(data):
    assert numbers(data) == [[0.1], [-2], [3.5]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([1, None, 2], "row 2 of the data: a value is missing"),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), "row 2 of the data: a value is missing"),
        (pd.Series([1, None, 2], dtype="Int64"), "row 2 of the data: a value is missing"),
        (pd.DataFrame({"a": list("pq"), "x": [1, np.nan]}), "row 2, column 'x' of the data"),
        (pd.Series([1.0, 2, 3]).describe(), "row 2: the row 'mean'"),
        (np.array([1j, 2, 3]), "not a number"),
        ([True, False, True], "not a number"),
        ([1, np.inf], "not a number"),
        ([1, 10**400], "too large"),
        ({1.5, 2.5}, "not set"),
        (np.zeros((2, 2, 2)), "3 axes"),
        ({"a": [1, 2], "b": [1]}, "equally long"),
    ],
)
def test_objects_that_are_refused(data, cause):
    with pytest.raises(BadInput, match=cause):
        numbers(data)


@pytest.mark.parametrize("top", ['Report\n""\nx\n', "sep=,\nx\n"])
def test_lines_above_the_header_of_one_column(saved, top):
    assert numbers(saved(f"{top}2.5\n-1\n")) == [[2.5], [-1]]


@pytest.mark.parametrize(
    ("first", "cell", "value"),
    [
        ("1,5", "-0,12345678901234567", -0.12345678901234567),
        ("1,5", "1.234", 1234),
        ("1,5", '"1.234,5"', 1234.5),
        ("1,5", "2,5E-07", 2.5e-7),
        ("1.5", "1,234", 1234),
        ("1.5", " +2.5e3 ", 2500),
        ("1.5", "0" * 40 + "1.25", 1.25),
        ("1", "2,5", 2.5),
        ("1", "2.5", 2.5),
    ],
)
def test_spellings_far_down(saved, small_blocks, first, cell, value):
    rows = f"A, b.;{first}\n" * 30
    assert numbers(saved(f"name;x\n{rows}A;{cell}\n{rows}"))[30] == [value]


@pytest.mark.parametrize(
    ("first", "cell", "cause"),
    [
        ("1,5", "2.5", "decimal mark other"),
        ("1,5", "2,", "not a number"),
        ("1.5", "1_000", "not a number"),
        ("1.5", "1\x005", "not a number"),
        ("1.5", "1e999", "too large"),
        ("1.5", "1" * 40 + "x", "not a number"),
        ("1", "1.234", "thousands mark"),
    ],
)
def test_doubtful_spellings_far_down(saved, small_blocks, first, cell, cause):
    rows = f"0,5;{first}\n" * 30
    with pytest.raises(BadInput, match=f"line 32.*{cause}"):
        reading(saved(f"w;x\n{rows}0,5;{cell}\n{rows}"), ["x"]).floats()
