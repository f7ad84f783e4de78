import io
import sys

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import teachkit as tk
from teachkit.notices import Notice
from teachkit.tables.reading import files as limits

CLEAN = """city,day,price,rooms
Köln,2024-01-02,1250.5,3
Bad Ems,2024-01-13,,2
Ulm,2024-02-01,-0.125,1200
"""
TABLE = pd.DataFrame(
    {
        "city": ["Köln", "Bad Ems", "Ulm"],
        "day": pd.to_datetime(["2024-01-02", "2024-01-13", "2024-02-01"]).as_unit("us"),
        "price": [1250.5, np.nan, -0.125],
        "rooms": [3, 2, 1200],
    }
)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def read(content, **options):
    return tk.read_table(
        io.BytesIO(content.encode() if isinstance(content, str) else content), **options
    )


def with_dates(*dates):
    return (
        CLEAN.replace("2024-01-02", "{}")
        .replace("2024-01-13", "{}")
        .replace("2024-02-01", "{}")
        .format(*dates)
    )


SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": GERMAN,
    "points between thousands": GERMAN.replace("1250", "1.250").replace("1200", "1.200"),
    "spaces between thousands": GERMAN.replace("1250", "1\u202f250").replace("1200", "1 200"),
    "commas between thousands": CLEAN.replace("1250.5", '"1,250.5"').replace("1200", '"1,200"'),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    "big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "empty rows": "\n" + CLEAN.replace("\nUlm", "\n\n,,,\n  \nUlm") + ",,,\n",
    "spaces": CLEAN.replace(",", " , "),
    "NA": CLEAN.replace(",,", ",NA,"),
    "question mark": CLEAN.replace(",,", ",?,"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "decomposed accent": CLEAN.replace("ö", "o\u0308"),
    "brackets": CLEAN.replace("-0.125", "(0.125)"),
    "minus sign": CLEAN.replace("-0.125", "−0.125"),
    "day first": with_dates("02.01.2024", "13.01.2024", "01.02.2024"),
    "month first": with_dates("1/2/24", "1/13/24", "2/1/24"),
    "named months": with_dates("2 Jan 2024", "13-Jan-24", '"February 1, 2024"'),
}


@pytest.mark.parametrize("name", SAME)
def test_the_same_table_however_it_is_saved(name):
    assert_frame_equal(read(SAME[name]), TABLE)


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        ("Rents, by city\n\n" + CLEAN, "names are in row 3"),
        ("Rents for May, June, July, August\n\n" + CLEAN, "names are in row 3"),
        ("Mieten\n" + GERMAN, "'Mieten'"),
        ("Rents,,,\nSaved,today,,\n" + CLEAN, "Skipped 2 rows"),
        (TABLE.to_csv(), "unnamed first column"),
        (CLEAN.replace("1250.5", "$1250.5"), r"without its '\$'"),
    ],
)
def test_what_is_skipped_is_said(content, notice):
    with pytest.warns(Notice, match=notice):
        assert_frame_equal(read(content), TABLE)


@pytest.mark.parametrize(
    ("content", "message", "options", "values"),
    [
        ("a;b\nx;1.234\ny;5.678", "row 2: '1.234'.*decimal=", {"decimal": ","}, [1234, 5678]),
        ("a;b\nx;1,234\ny;5", "row 2: '1,234'.*decimal=", {"decimal": ","}, [1.234, 5]),
        ("a,b\nx,01/02/2024", "row 2.*dayfirst=", {"dayfirst": True}, [pd.Timestamp(2024, 2, 1)]),
        ("a,b\nx,1\n\ny,few\nz,3", "row 4 has 'few'.*text=", {"text": "B"}, ["1", "few", "3"]),
        ('a,b\n"1,5",1.234\n"2,5",2.345', "decimal=", {"decimal": ","}, [1234, 2345]),
        ("x,1.5\ny,2.5", "header=0", {"header": 0}, [1.5, 2.5]),
        (
            "a,,c,d\nu,v,w,x\n1,2,3,y\n4,5,6,z",
            "header=1",
            {"header": 1, "missing": ["u", "v", "w"]},
            ["x", "y", "z"],
        ),
        ("a,b\nx,é\ny,è".encode("utf-16-le"), "encoding=", {"encoding": "utf-16-le"}, ["é", "è"]),
    ],
)
def test_an_ambiguous_file_names_the_argument_that_settles_it(content, message, options, values):
    with pytest.raises(ValueError, match=message):
        read(content)
    assert read(content, **options).iloc[:, -1].tolist() == values


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows of data"),
        ("a,b\n", "no rows of data"),
        (CLEAN + "Hof,2024-03-01,5\n", "Row 5 has 3 cells"),
        (CLEAN + "Hof,2024-03-01,5,5,2\n", "Row 5 has 5 cells"),
        (CLEAN.replace("Bad", '"Bad'), "Row 3 has a quote"),
        (CLEAN.replace("02-01", "02-31"), "row 4 has '2024-02-31'"),
    ],
)
def test_a_broken_file_is_refused_with_the_row(content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_a_stray_word_is_found_far_down():
    lines = ["a,b", *(f"x,{i}.5" for i in range(5000))]
    lines[4320] = "x,unknown"
    with pytest.raises(ValueError, match="row 4321 has 'unknown'"):
        read("\n".join(lines))
    assert read("\n".join(lines), missing="unknown")["b"].isna().sum() == 1


def test_nothing_is_retyped_in_silence():
    table = read(
        'zip,card,pet,land,note\n01067,12345678901234567,None,NA,"a\nb"\n80331,2,cat,DE,c',
        text="land",
    )
    assert table.iloc[0].tolist() == ["01067", "12345678901234567", "None", "NA", "a\nb"]
    assert read("a,b\nx,-999\ny,2", missing=[-999])["b"].isna().tolist() == [True, False]
    for content, notice in [
        ("a,doors\nw,2\nx,4\ny,5+\nz,5+", "read as text"),
        ("a,b\nMale,1\nmale,2", "different labels"),
        ("a,a\nx,1\ny,2", "Two columns"),
        ("a,b\nx,1\ny,2\nTotal,3", "Row 4 was kept"),
        ('a,b\nx,"1,234"\ny,2', "read as thousands"),
    ]:
        with pytest.warns(Notice, match=notice):
            read(content)


def test_a_dataframe_is_typed_and_left_unchanged():
    given = pd.read_csv(io.StringIO(CLEAN))
    before = given.copy()
    with pytest.warns(Notice, match="'day'"):
        assert_frame_equal(tk.read_table(given), TABLE)
    assert_frame_equal(given, before)


@pytest.mark.parametrize("calamine", [True, False])
def test_workbooks(tmp_path, monkeypatch, calamine):
    if not calamine:
        monkeypatch.setitem(sys.modules, "python_calamine", None)
    path = tmp_path / "rents.XLSX"
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        TABLE.to_excel(book, sheet_name="rents", index=False, startrow=2, startcol=1)
    assert_frame_equal(tk.read_table(path), TABLE)
    assert_frame_equal(tk.read_table(path, decimal=","), TABLE)
    with pd.ExcelWriter(path, engine="openpyxl", mode="a") as book:
        TABLE[:2].to_excel(book, sheet_name="old", index=False)
    with pytest.raises(ValueError, match="sheet='rents'"):
        tk.read_table(path)
    assert len(tk.read_table(path, sheet="old")) == 2


def test_arff_keeps_its_declared_types(tmp_path):
    path = tmp_path / "a.arff"
    head = "% a note\n@relation r\n@attribute x numeric\n@attribute c {0,1}\n@data\n"
    path.write_text(head + "1.5,0\n?,1\n2,?\n")
    assert_frame_equal(
        tk.read_table(path), pd.DataFrame({"x": [1.5, np.nan, 2], "c": ["0", "1", np.nan]})
    )
    path.write_text(head + "1.5,7\n")
    with pytest.raises(ValueError, match="ARFF file cannot be read"):
        tk.read_table(path)


@pytest.mark.parametrize("seed", range(10))
def test_numbers_come_back_exactly(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        rng.normal(size=(30, 3)) * 10.0 ** rng.integers(-9, 9, 3), columns=[*"abc"]
    )
    table.iloc[rng.integers(30), 1] = np.nan
    sep, decimal = [(",", "."), (";", ","), ("\t", ","), ("|", ".")][seed % 4]
    assert_frame_equal(
        read(table.to_csv(sep=sep, decimal=decimal, index=False)), table, check_exact=True
    )


@pytest.mark.parametrize(("name", "sep"), [("penguins.csv", ","), ("winequality-red.csv", ";")])
def test_public_files_agree_with_pandas(data_file, name, sep):
    path = data_file(f"tables/{name}")
    assert_frame_equal(tk.read_table(path), pd.read_csv(path, sep=sep))


def test_limits_refuse_before_any_cell_is_read(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="2,000 columns"):
        read(("a," * 2500 + "a\n") * 3)
    monkeypatch.setattr(limits, "MOST_CELLS", 1000)
    with pytest.raises(ValueError, match="601 rows and 2 columns"):
        read("a,b\n" + "1,2\n" * 599 + "1,stray\n")
    monkeypatch.setattr(limits, "MOST_BYTES", 10)
    (path := tmp_path / "a.csv").write_text(CLEAN, encoding="utf-8")
    with pytest.raises(ValueError, match="limit for its format"):
        tk.read_table(path)


CARS = (
    '18.0   8   307.0   130.0   3504.\t"big red car"\n'
    '25.5   4   98.00   ?       2046.\t"small car, blue"\n'
    ' 9.0   6   200.5   95.00   2833.\t"van"\n'
)
CAR_NAMES = ["mpg", "cylinders", "size", "power", "weight", "name"]


@pytest.mark.parametrize(
    "content", [CARS, CARS.replace("\t", " "), " ".join(filter(None, CARS.split(" ")))]
)
def test_numbers_aligned_with_spaces(content):
    with pytest.raises(ValueError, match="header=0.*names="):
        read(content)
    expected = pd.read_csv(io.StringIO(content), sep=r"\s+", names=CAR_NAMES, na_values="?")
    named = " ".join(CAR_NAMES) + "\n" + content
    for table in [
        read(content, names=CAR_NAMES),
        read(content, header=0).set_axis(CAR_NAMES, axis=1),
        read(content, names=CAR_NAMES, sep=" "),
        read(named),
        read(named.replace("mpg", "miles"), names=CAR_NAMES),
    ]:
        assert_frame_equal(table, expected, check_dtype=False)


def test_spaces_within_cells_part_nothing():
    table = read("full name\ttotal rent\nAda L\t1 200\nBo B\t2 300\n")
    assert table.to_dict("list") == {"full name": ["Ada L", "Bo B"], "total rent": [1200, 2300]}


def test_names_never_cost_a_row():
    assert len(read("low,big,yes\nlow,small,no\nhigh,big,no", names=[*"abc"])) == 3
    assert len(read("?,x\n2,y\n3,z", names=[*"ab"])) == 3
    with pytest.raises(ValueError, match="header=0"):
        read("low,big,yes\nlow,small,no\nhigh,big,no")
    with pytest.raises(ValueError, match="3 cells, but there are 2 names"):
        read("1,2,3\n4,5,6", names=[*"ab"])


@pytest.mark.parametrize("sep", [" ", "\t", ",", ";"])
def test_a_header_that_r_leaves_one_name_short(sep):
    text = '"size"|"town"\n"1"|1.5|"Bad Ems, Lahn"\n"2"|NA|"Ulm, Donau"\n'.replace("|", sep)
    expected = pd.DataFrame({"size": [1.5, np.nan], "town": ["Bad Ems, Lahn", "Ulm, Donau"]})
    with pytest.warns(Notice, match="first column"):
        assert_frame_equal(read(text), expected)
        named = read(text.replace('"1"', '"car a"').replace('"2"', '"car b"'))
    assert_frame_equal(named.iloc[:, 1:], expected)


@pytest.mark.parametrize("code", [-200, "-200", -200.0, "-200,0", np.int64(-200)])
def test_a_missing_code_is_a_number_however_it_is_written(code):
    expected = [True, True, False, True]
    table = read("a;b\nw;-200\nx;-200,0\ny;2,5\nz;-200,00", missing=[code])
    assert table["b"].isna().tolist() == expected
    frame = pd.DataFrame({"whole": [-200, -200, 2, -200], "part": [-200, -200, 0.5, -200]})
    assert tk.read_table(frame, missing=code).isna().T.to_numpy().tolist() == [expected] * 2


@pytest.mark.parametrize("top", ["3+", ">2", "3 or more", "3-5"])
@pytest.mark.parametrize("n", [12, 600])
def test_counts_with_an_open_top_are_labels(top, n):
    cells = ["0", "1", "2"] * (n // 3 - 1) + ["0", "1", top]
    with pytest.warns(Notice, match="read as text"):
        assert (
            read("a,children\n" + "\n".join(f"x,{c}" for c in cells))["children"].tolist() == cells
        )


def test_text_makes_labels_of_a_dataframes_numbers():
    frame = pd.DataFrame({"hour": [7, 23], "floor": [1, np.nan], "x": [1, 2]})
    table = tk.read_table(frame, text=["hour", "floor"])
    assert table.iloc[0].tolist() == ["7", "1", 1] and table["floor"].isna().tolist() == [0, 1]


def test_all_of_arff(tmp_path):
    (path := tmp_path / "a.arff").write_text(
        "@RELATION r\n"
        '@ATTRIBUTE "net pay" REAL % a remark\n'
        "@attribute level {low,mid, high,'très haut'}\n"
        "@attribute day date\n"
        "@attribute 'due day' date \"dd.MM.yyyy\"\n"
        "@attribute note string\n"
        "@data\n"
        "1.5,high,2024-01-02T10:00:00,03.01.2024,plain\n"
        "% a remark\n"
        "?, 'très haut' ,'2024-01-03T00:00:00',?,'it\\'s, quoted'\n"
        "{2 2024-01-04T00:00:00, 3 \"05.01.2024\", 4 'a, b'}\n",
        encoding="utf-8",
    )
    assert tk.read_table(path).astype(object).fillna("?").to_dict("list") == {
        "net pay": [1.5, "?", 0],
        "level": ["high", "très haut", "low"],
        "day": [pd.Timestamp(2024, 1, *rest) for rest in [(2, 10), (3,), (4,)]],
        "due day": [pd.Timestamp(2024, 1, 3), "?", pd.Timestamp(2024, 1, 5)],
        "note": ["plain", "it's, quoted", "a, b"],
    }


def test_the_bankruptcy_file_agrees_with_scipy(data_file):
    from scipy.io.arff import loadarff

    expected = pd.DataFrame(loadarff(data_file("5year.arff"))[0])
    expected["class"] = expected["class"].str.decode("ascii")
    assert_frame_equal(tk.read_table(data_file("5year.arff")), expected, check_dtype=False)


@pytest.mark.parametrize(
    ("town", "encoding"),
    [
        ("Москва", "cp1251"),
        ("Αθήνα", "cp1253"),
        ("Wrocław", "cp1250"),
        ("北京市", "gbk"),
        ("東京", "cp932"),
    ],
)
def test_another_alphabet_is_never_garbled(town, encoding):
    content = f"town,n\n{town},1\nUlm,2".encode(encoding)
    with pytest.raises(ValueError, match="encoding="):
        read(content)
    assert read(content, encoding=encoding)["town"][0] == town


def test_western_accents_are_no_other_alphabet():
    words = ["Größe", "INFORMAÇÃO", "¿Qué?", "m³", "£5", "l’été", "20°C", "«Él»", "þýða"]
    assert (
        read("\n".join(["a;b", *(f"{w};1" for w in words)]).encode("cp1252"))["a"].tolist() == words
    )


def test_serial_numbers_are_dates_under_such_a_name():
    with pytest.warns(Notice, match="serial numbers"):
        table = read("Order date,pay\n45293,45293\n45304,45304")
    assert table.iloc[0].tolist() == [pd.Timestamp(2024, 1, 2), 45293]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.png", b"\x89PNG\r\n\0"), ("a.csv", b"\x89PNG\r\n\0"), ("a.txt", b'{\n "cells": [],\n}')],
)
def test_a_file_that_is_no_table_is_named(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"'{name}' is not a CSV"):
        tk.read_table(tmp_path / name)


def test_the_decimal_mark_is_judged_by_the_whole_column():
    cells = ["1.5", *["2"] * 300, *["2,5"] * 3000]
    with pytest.raises(ValueError, match="row 2 has '1.5'"):
        read("a;b\n" + "\n".join(f"x;{cell}" for cell in cells))
