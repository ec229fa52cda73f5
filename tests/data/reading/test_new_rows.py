import numpy as np
import pytest

import scratchforest as sf
from scratchforest.data import read_rows, read_test_table

TRAIN = "age,zip,city,late\n" + "30,02134,Leeds,no\n41,10001,Bath,yes\n" * 3


@pytest.fixture
def train(read):
    return read(TRAIN, nominal="zip", name="train.csv")


@pytest.fixture
def model(train):
    return sf.C45Tree().fit(train.X, train.y)


@pytest.mark.parametrize(
    "text",
    [
        "age,zip,city\n41,02134,Bath\n",
        "late,CITY,note,zip,age\n,bath,x,2134,41\n",
        "age;zip;city;late\n41,0;02134;Bath;?\n",
        "A ge,Z_ip,city\n41,02134,Ｂath.\n",
        "41,02134,Bath\n",
        "41,02134,Bath,no\n",
        "yes,41,02134,Bath\n",
        "@relation r\n@attribute zip real\n@attribute age {41}\n"
        "@attribute city {Bath}\n@data\n2134,41,Bath\n",
    ],
)
def test_the_model_settles_columns_and_kinds(write, model, text):
    assert read_rows(write(text), model).X.to_rows() == [[41, "02134", "Bath"]]


def test_a_new_category_is_missing_and_reported(write, model):
    rows = read_rows(write("age,zip,city\n1,10001,York\n2,10001,Bath\n"), model)
    assert rows.X.cells(2).tolist() == [None, "Bath"]
    assert '"York" (1 row) is new' in rows.notes[0]


def test_kept_columns_keep_their_spelling(write, model):
    rows = read_rows(write("id,age,zip,city\n007,1.50,,\n12345678901234567891,2,,\n"), model, keep="id,age")
    assert rows.kept == {"id": ["007", "12345678901234567891"], "age": ["1.50", "2"]}
    assert rows.X.cells(0).tolist() == [1.5, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("age,zip,citty\n1,2,Bath\n", 'lacks the column "city".*"citty"'),
        ("age,zip,city\nold,2,Bath\n", 'line 2, column "age": "old"'),
        ("age,zip,city\n", "no rows"),
        ("7,41,02134,Bath\n", "has 4 columns, and the model needs 3"),
    ],
)
def test_rows_that_do_not_fit_are_refused(write, model, text, message):
    with pytest.raises(sf.InputError, match=message):
        read_rows(write(text), model)


def test_without_headers_what_training_left_out_is_left_out_again(read, write):
    data = read("".join(f"p{i},{i % 2}.5,{i % 3}.5,{'ab'[i % 2]}\n" for i in range(8)))
    model = sf.C45Tree().fit(data.X, data.y)
    for text in ["p9,1.5,2.5,a\n", "p9,1.5,2.5\n", "1.5,2.5\n"]:
        assert read_rows(write(text), model).X.to_rows() == [[1.5, 2.5]]


def test_a_model_fitted_in_python_finds_its_own_categories(write):
    model = sf.C45Tree(categorical_features=[1]).fit([[True, 3], [False, 5]], [0, 1])
    assert read_rows(write("a,b\nTRUE,5.0\nfalse,3\n"), model).X.to_rows() == [[True, 5], [False, 3]]


def test_one_column_does_not_serve_for_two_with_like_names(read, write):
    data = read("x,X,y\n1.5,2.5,a\n2.5,0.5,b\n")
    with pytest.raises(sf.InputError, match='lacks the column "X"'):
        read_rows(write("x,z\n1,2\n"), sf.C45Tree().fit(data.X, data.y))


def test_a_model_of_one_column(read, write):
    data = read("x,y\n1.5,a\n2.5,b\n")
    assert read_rows(write("x\n1,5\n2,5\n"), sf.C45Tree().fit(data.X, data.y)).X.to_rows() == [[1.5], [2.5]]


def test_a_hold_out_file_takes_the_training_spelling(write, train):
    test = read_test_table(write("late,city,zip,age\nYES,leeds,10001,5\n,Bath,10001,6\n"), train)
    assert (test.y.tolist(), test.X.columns) == (["yes"], train.X.columns)
    np.testing.assert_array_equal(test.X.values, [[5, 1, 1]])
    with pytest.raises(sf.InputError, match='line 2, column "late": "maybe" is not a class'):
        read_test_table(write("late,city,zip,age\nmaybe,Bath,1,5\n"), train)
    with pytest.raises(sf.InputError, match="lacks the column of labels"):
        read_test_table(write("city,zip,age\nBath,1,5\n"), train)


def test_a_known_category_is_neither_a_total_nor_a_title(read, write):
    data = read("quality,x,z,y\n" + "good,1.5,1,p\naverage,2.5,1,q\n" * 3)
    model = sf.C45Tree().fit(data.X, data.y)
    rows = read_rows(write("good,,\ngood,2.5,1\naverage,3.5,1\n"), model)
    assert rows.X.cells(0).tolist() == ["good", "good", "average"]
