import numpy as np
import pytest

import scratchforest as sf

ARFF = """% A comment
@RELATION 'two words'
@attribute 'the sky' {sunny, 'a, b', "it's", NA, never}  % another
@attribute heat\tREAL
@attribute Class{yes,no,maybe}
@DATA
"""
NAMES = "; Free text.\n\nill,\nwell. | classes\n\nage: continuous.\nsex: M, F, ?.\ncode: ignore.\n"


def test_arff_keeps_the_declared_order_and_unused_values(read):
    data = read(ARFF + "'a, b', 1.5, no\n% skipped\n'it\\'s',?,yes % why\n?,2,no\nNA 3 no\nsunny,4,no,{1}\n")
    assert data.X.columns[0] == sf.Column("the sky", ("sunny", "a, b", "it's", "NA", "never"))
    np.testing.assert_array_equal(data.X.values, [[1, 1.5], [2, np.nan], [np.nan, 2], [3, 3], [0, 4]])
    assert (data.class_order, data.y.tolist()) == (("yes", "no", "maybe"), ["no", "yes", "no", "no", "no"])


def test_what_a_sparse_row_omits_is_zero_or_the_first_value(read):
    data = read(ARFF + "{1 2.5, 2 no}\n{}\n{0 'a, b',1 ?}\n")
    np.testing.assert_array_equal(data.X.values, [[0, 2.5], [0, 0], [1, np.nan]])
    assert data.y.tolist() == ["no", "yes", "yes"]


def test_declared_values_stay_apart_whatever_they_look_like(read):
    data = read(
        "@relation r\n@attribute x {a,A,'?',1,1.0}\n@attribute y {1,0}\n@data\nA,0\n'?',1\n?,1\n1.0,0\n"
    )
    np.testing.assert_array_equal(data.X.values[:, 0], [1, 2, np.nan, 4])
    assert data.y.tolist() == ["0", "1", "1", "0"]


def test_strings_are_categories_or_identifiers_and_dates_are_left_out(read):
    top = "@relation r\n@attribute name string\n@attribute town string\n@attribute day date 'yyyy'\n"
    rows = "".join(f"'n {i}',{'ab'[i % 2]},2024,{i % 2}\n" for i in range(6))
    assert read(top + "@attribute y {0,1}\n@data\n" + rows).X.columns == (sf.Column("town", ("a", "b")),)


def test_keel_names_its_inputs_and_output(read):
    top = "@relation r\n@attribute y {p, n}\n@attribute a integer[1,4]\n@attribute b real [0.5, 2.0]\n"
    data = read(top + "@inputs a\n@outputs y\n@data\np, 1, 0.5\nn, <null>, 2.0\n", name="r.dat")
    assert (data.X.names, data.target) == (["a"], "y")
    np.testing.assert_array_equal(data.X.values[:, 0], [1, np.nan])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ARFF + "sunny,1,no\nfoggy,1,no\n", 'line 8, column "the sky": "foggy" is not among the declared'),
        (ARFF + "sunny,warm,no\n", 'line 7, column "heat": "warm" is not a number'),
        (ARFF + "sunny,1\n", "line 7: 3 attributes are declared"),
        (ARFF + "{7 1}\n", "line 7: .* from 0 to 2"),
        (ARFF + "sunny,1,no,{5}\n", "line 7: the row has a weight"),
        (ARFF.replace("REAL", "relational"), "line 4"),
        (ARFF.replace("never}", "never"), "line 3: .* closing brace"),
        (ARFF.replace("@DATA", ""), "no @data"),
    ],
)
def test_an_arff_error_gives_the_line(read, text, message):
    with pytest.raises(sf.InputError, match=message):
        read(text)


def test_a_small_sparse_file_cannot_ask_for_a_huge_table(read):
    top = "@relation r\n" + "".join(f"@attribute a{j} real\n" for j in range(5_001))
    with pytest.raises(sf.InputError, match="Too many cells"):
        read(top + "@data\n" + "{}\n" * 100_000)


@pytest.mark.parametrize("given", ["t.data", "t.names"])
@pytest.mark.parametrize("rows", ["41,F,x,well.|17\n?,?,y,ill.|18\n", "well,41,F,x\nill,?,?,y\n"])
def test_a_c45_pair_is_read_from_either_file(write, given, rows):
    paths = {"t.names": write(NAMES, "t.names"), "t.data": write(rows, "t.data")}
    data = sf.read_table(paths[given])
    assert data.X.columns == (sf.Column("age"), sf.Column("sex", ("M", "F")))
    np.testing.assert_array_equal(data.X.values, [[41, 1], [np.nan, np.nan]])
    assert (data.y.tolist(), data.class_order) == (["well", "ill"], ("ill", "well"))


def test_the_rows_are_believed_over_a_wholly_wrong_list(write):
    write(NAMES, "t.names")
    assert sf.read_table(write("41,1,x,well\n42,2,x,ill\n", "t.data")).X.columns[1].categories == ("1", "2")


def test_a_names_file_in_prose_is_passed_over(write):
    write("1. Title: Plants\n\n2. Sources: a garden\n", "t.names")
    data = sf.read_table(write("5.1,3.5,a\n4.9,3.0,b\n", "t.data"))
    assert data.X.shape == (2, 2)
    assert "is not used" in data.summary()
