import numpy as np
import pytest

import scratchforest as sf
from scratchforest.data.reading import blocks, lines


def outcome(read, text, **options):
    try:
        data = read(text, **options)
    except sf.InputError as error:
        return str(error)
    return data.X.columns, data.X.values.tobytes(), data.y.tolist(), data.notes


def test_numbers_are_read_exactly_as_float_reads_them(read):
    rng = np.random.default_rng(0)
    values = (rng.standard_normal(4000) * 10.0 ** rng.integers(-8, 20, 4000)).tolist()
    cells = [
        form.format(value)
        for form in ["{!r}", "{:.18e}", "{:.3f}", "{:.0f}", "{:G}", "{:.19f}"]
        for value in values
    ]
    cells += ["-0.0", ".5", "5.", "+3", "9007199254740993", "4503599627370496.5", "9" * 19, "9" * 20, "1e5"]
    found = read("x,y\n" + "".join(f"{cell},a\n" for cell in cells), numeric="x").X.values[:, 0]
    assert found.tobytes() == np.array([float(cell) for cell in cells]).tobytes()


@pytest.mark.parametrize("seed", range(60))
def test_whole_blocks_and_single_rows_agree(read, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    separator = ",;\t "[seed % 4]
    odd = [
        "",
        "?",
        " 7",
        "7 ",
        '"2.5"',
        "1e-03",
        "1.2.3",
        "-",
        "e+05",
        "1e+5x",
        "1,5",
        "--1",
        '""',
        ".",
        "1-2",
    ]
    words = ["a", "b", '"a"', f'"a{separator}b"', "é.", "1.5"] + ['"a""b"', '"a\nb"', 'a"b', ' "b"'] * (
        seed % 3 == 0
    )
    rows = [
        [f"{rng.normal():.3f}", rng.choice(words), f"{rng.integers(9)}", rng.choice(["p", "q"])]
        for _ in range(400)
    ]
    rows[rng.integers(400)][rng.choice([0, 2])] = odd[seed % len(odd)]
    text = "\n".join(map(separator.join, [["x", "w", "n", "y"], *rows]))

    monkeypatch.setattr(lines, "BLOCK", int(rng.choice([150, 1000, 10**5])))
    quick = outcome(read, text)
    monkeypatch.setattr(blocks.BlockReader, "read_at_once", lambda *_: False)
    assert quick == outcome(read, text)


def test_texts_that_are_nearly_alike_stay_apart(read):
    rng = np.random.default_rng(0)
    words = [head + "x" * size + tail for size in range(30) for head in "ab" for tail in ("", "a", "b")]
    rows = rng.choice(
        words + [f"w{i}" for i in range(3000)], (20_000, 2), p=[0.5 / 180] * 180 + [0.5 / 3000] * 3000
    ).tolist()
    assert read("p,q,y\n" + "".join(f"{p},{q},k\n" for p, q in rows), header=True).X.to_rows() == rows


def test_text_far_down_a_column_of_numbers_is_met(read, monkeypatch):
    monkeypatch.setattr(lines, "BLOCK", 200)
    top = "x,y\n" + "1,a\n2,b\n\n" * 300
    with pytest.raises(sf.InputError, match='line 902, column "x": "41k"'):
        read(top + "41k,a\n")
    assert read(top + '"1,200",a\n').X.values[-3:, 0].tolist() == [1, 2, 1200]
    assert read(top + "many,a\n" * 900).X.columns[0].categories == ("1", "2", "many")


@pytest.mark.parametrize(
    ("module", "limit", "message"), [(blocks, "MAX_CELLS", "cells"), (lines, "MAX_FILE_BYTES", "bytes")]
)
def test_limits(read, monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 100)
    with pytest.raises(sf.InputError, match=f"Too many {message}"):
        read("x,y\n" + "1,a\n" * 100)


def test_an_endless_line_is_refused(read):
    with pytest.raises(sf.InputError, match="line longer than"):
        read("1," * 6_000_000)


@pytest.mark.parametrize("gap", ["", "?", " NA", '""'])
@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("\t", ".")])
def test_gaps_and_decimal_commas_are_read_at_once_and_spare_the_words(
    read, monkeypatch, gap, separator, mark
):
    monkeypatch.delattr(blocks.BlockReader, "read_one_by_one")
    words = ["St. Ives", "x,,y;;z", "1,5 l"]
    rows = [[gap, gap, f'"{words[0]}"', "p"], [f"1{mark}5", gap, f'"{words[1]}"', "q"]]
    rows += [[f"-2{mark}25", "7", f' "{words[2]}"', "p"], [gap, "7", gap, "q"]]
    X = read("\n".join(map(separator.join, [["a", "b", "w", "y"], *rows * 3]))).X
    assert X.columns[2].categories == tuple(sorted(words))
    np.testing.assert_array_equal(
        X.values[:4], [[np.nan, np.nan, 1], [1.5, np.nan, 2], [-2.25, 7, 0], [np.nan, 7, np.nan]]
    )


@pytest.mark.parametrize("size", range(8, 40, 3))
def test_a_quoted_line_break_may_lie_at_the_end_of_a_block(read, monkeypatch, size):
    monkeypatch.setattr(lines, "BLOCK", size)
    data = read("x,y\n" + '1,a\n2,"b\n3,c"\n' * 30)
    assert data.y.tolist() == ["a", "b 3,c"] * 30


@pytest.mark.parametrize("seed", range(80))
def test_respelling_changes_no_word_and_hides_no_slip(read, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    separator, mark = [(",", "."), (";", ","), ("\t", ","), (" ", "."), ("|", ".")][seed % 5]
    gaps = ["?", "NA", "N/A", "#N/A", "n.a.", "nan", "null", '"?"', '""'] + ["", "", " "] * (separator != " ")
    gaps = rng.choice(gaps, rng.choice([1, 2, 12])).tolist()
    pieces = [*(gap.strip('"') for gap in gaps), separator, separator, " ", ".", ",", "_", "é", '""', "VY"]
    pieces += ["+nAn", "+naN", "\x01"] * (seed % 7 == 0)
    words = ['"w' + "".join(rng.choice(pieces, 4)) + '"' for _ in range(8)] + ["NAVY", "why?", *gaps]
    numbers = [f"{number}{mark}5" for number in range(-9, 20)] + gaps
    rows = [
        [*map(rng.choice, (numbers, words, numbers)), "pq"[i % 2], rng.choice(numbers)] for i in range(150)
    ]
    if separator == " ":  # np.loadtxt overlooks an empty cell at the end of such a line
        rows = [[*row[:-1], "7"] for row in rows]
    if seed % 3 == 0:
        rows[140][2] = rng.choice(["-?", "?5", "NA?", "1.234", "+NA", "5NA", '""5'])
    text = "\n".join(map(separator.join, [["a", "w", "b", "y", "c"], *rows]))
    monkeypatch.setattr(lines, "BLOCK", 500)
    quick = outcome(read, text, target="y")
    monkeypatch.setattr(blocks.BlockReader, "read_at_once", lambda *_: False)
    assert quick == outcome(read, text, target="y")


@pytest.mark.parametrize("gaps", [("n/a", "na"), ("null", "NA"), ("N/A", "nan")])
def test_one_gap_mark_is_not_sought_inside_the_stand_in_of_another(read, monkeypatch, gaps):
    monkeypatch.delattr(blocks.BlockReader, "read_one_by_one")
    X = read("a,y\n" + f"1.5,p\n{gaps[0]},q\n{gaps[1]},p\n2,q\n" * 3).X
    np.testing.assert_array_equal(X.values[:4, 0], [1.5, np.nan, np.nan, 2])
