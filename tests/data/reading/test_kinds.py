import numpy as np
import pytest

import scratchforest as sf

NUMBERS = [f"{i * 1.5}" for i in range(30)]
RNG = np.random.default_rng(0)


@pytest.mark.parametrize("gap", ["", "?", "NA", "n/a", "NaN", "#N/A", "<null>", "NULL", "-", ".", " None "])
def test_gaps_among_numbers(column, gap):
    np.testing.assert_array_equal(column(["1.5", gap, "2"]).X.cells(1), [1.5, np.nan, 2])


def test_among_words_none_and_a_dash_are_words(column):
    assert column(["none", "-", "+", "Na", "NA", "?"] * 2).X.cells(1).tolist()[:6] == [
        "none",
        "-",
        "+",
        "Na",
        None,
        None,
    ]


@pytest.mark.parametrize(
    ("cells", "line"),
    [
        ([*NUMBERS, "41k"], 32),
        ([*NUMBERS, "#DIV/0!"], 32),
        ([*NUMBERS, "inf"], 32),
        ([*NUMBERS, "1e999"], 32),
        ([*NUMBERS, "12%"], 32),
        ([*NUMBERS, "1,5"], 32),
        ([*NUMBERS, *["not measured"] * 50], 32),
        (["0", "1"] * 15 + ["l"], 32),
        ([f"{number} kg" for number in NUMBERS], 2),
        (["$1", "$2", "€3"], 4),
    ],
)
def test_stray_text_is_refused_by_line_and_column(column, cells, line):
    with pytest.raises(sf.InputError, match=f'line {line}, column "x"'):
        column(cells)


@pytest.mark.parametrize(
    "cells",
    [
        ["0", "1", "2", "3+"] * 8,
        ["18_25", "26_35"] * 8,
        ["36 months", "60 months"] * 8,
        ["Golf", "Polo", "Ka"] * 8 + ["911"],
    ],
)
def test_levels_that_look_like_numbers_are_categories(column, cells):
    assert column(cells).X.cells(1).tolist() == cells


@pytest.mark.parametrize(
    ("cells", "separator", "values"),
    [
        (["1,234", "5"], ",", [1234, 5]),
        (["1,234", "5"], ";", [1.234, 5]),
        (["1.234", "0,5"], ";", [1234, 0.5]),
        (["1.234", "0.5"], ";", [1.234, 0.5]),
        (["12,5", "3"], ",", [12.5, 3]),
        (["1\xa0234,5", "−2"], ";", [1234.5, -2]),
        (["12%", "0", "１５％"], ",", [0.12, 0, 0.15]),
    ],
)
def test_numbers_as_people_write_them(column, cells, separator, values):
    assert column(cells, separator=separator).X.cells(1).tolist() == values


@pytest.mark.parametrize(("cell", "separator"), [("1.234", ";"), ("1,234", "\t")])
def test_a_doubtful_decimal_mark_is_asked_for(column, cell, separator):
    with pytest.raises(sf.InputError, match="1.234 or 1234. Pass --decimal"):
        column([cell, "5"], separator=separator)
    found = {
        column([cell, "5"], separator=separator, decimal=mark).X.values[0, 1] for mark in ["point", "comma"]
    }
    assert found == {1.234, 1234}


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", range(1, 7)),
        ("x", range(500, 470, -1)),
        ("x", RNG.permutation(40)),
        ("x", np.sort(RNG.choice(900, 300, replace=False))),
        ("x", [f"{i}.0" for i in range(12)]),
        ("x", [*range(100), 5, 6]),
        ("x", ["never"] * 20 + [f"2024-01-1{i}" for i in range(9)]),
        ("PatientID", RNG.choice(10**7, 12)),
        ("id", [7, 7, 8, 8, 9, 9]),
        ("x", [f"p{i}" for i in range(6)]),
        ("x", [f"p{i}" for i in [*range(40), 3]]),
        ("x", ["2024-01-31", "2024-02-01T10:00:00Z"] * 9),
        ("x", ["31/01/2024", "1/2/24", "31.01.2024 9:30"] * 9),
        ("x", ["31 Jan 2024", "February 1, 2024", "Mar-24"] * 9),
        ("start date", [45322, 45330] * 9),
        ("x", [""] * 6),
    ],
)
def test_identifiers_and_dates_are_left_out_with_a_note(column, name, cells):
    data = column(cells, name)
    assert data.X.names == ["plain"]
    assert f'Left out "{name}"' in data.summary()


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("age", [21, 25, 30, 34, 41, 47, 52, 60]),
        ("income", np.sort(RNG.choice(90_000, 200, replace=False))),
        ("shop_id", [1, 2, 3] * 10),
        ("paid", RNG.choice(10**7, 12)),
        ("x", ["?"] * 6),
    ],
)
def test_measurements_are_not_taken_for_identifiers(column, name, cells):
    assert column(cells, name).X.names == ["plain", name]


def test_the_user_overrules_each_judgement(column):
    assert column(range(10), numeric="x").X.cells(1).tolist() == list(range(10))
    assert column(["1970-01-03", "1970-01-01 12:00"], numeric="x").X.cells(1).tolist() == [2, 0.5]
    assert column(["10", "02", "10.0", "9"], nominal="x").X.columns[1].categories == ("02", "9", "10")
    with pytest.raises(sf.InputError, match="2024-01-31"):
        column(["01/02/2024"] * 3, numeric="x")


def test_spellings_of_one_category_are_merged(column):
    data = column(["Café", "Cafe\u0301", " CAFÉ", "new\xa0york", "New  York", "New York\u200b"])
    assert data.X.cells(1).tolist() == ["Café"] * 3 + ["New York"] * 3


@pytest.mark.parametrize("name", ["CustomerNo", "case number", "Sl. No."])
def test_a_serial_number_with_wide_gaps_is_known_by_its_name(column, name):
    assert column([100_000 + 37 * i + i % 5 for i in range(30)], name).X.names == ["plain"]
    assert column([i % 2 for i in range(30)], name).X.names == ["plain", name]
