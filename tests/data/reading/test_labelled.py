import pytest

import scratchforest as sf

TEXT = "late,age,debt,patient\nyes,30,1.5,p\nno,41,2.5,p\nno,30,0.5,q\n"


def labels(read, cells, **options):
    return read("x,y\n" + "".join(f"0.5,{cell}\n" for cell in cells), **options)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "0", "1.0", " 0"], [1, 0, 1, 0]),
        (["+1", "-1"], [1, -1]),
        (["0.5", "1"], [0.5, 1.0]),
        (["007", "12"], ["007", "12"]),
        (["+", "-"], ["+", "-"]),
        (["1", "-", "0"], [1, 0]),
        (["1", "none", "2"], ["1", "none", "2"]),
        (["none", "soft", "Soft", "soft"], ["none", "soft", "soft", "soft"]),
    ],
)
def test_labels_are_the_users_own_values(read, cells, expected):
    found = labels(read, cells).y.tolist()
    assert found == expected
    assert type(found[0]) is type(expected[0])


def test_rows_without_a_label_are_left_out_and_counted(read):
    data = read("x,y\n1.5,a\njunk,\n2.5,?\n3.5,b\n")
    assert data.X.to_rows() == [[1.5], [3.5]]
    assert data.notes == ("Left out 2 rows without a label (from line 3).",)


def test_one_word_among_numeric_labels_is_no_class(read):
    with pytest.raises(sf.InputError, match='line 12, column "y": "l"'):
        labels(read, ["0", "1"] * 5 + ["l"])


@pytest.mark.parametrize("target", ["late", " LATE", 0, -4, "1"])
def test_a_column_is_found_by_name_or_place(read, target):
    assert read(TEXT, target).target == "late"


def test_roles(read):
    data = read(TEXT, "late", groups="patient", drop="debt", nominal=["age"], positive="NO")
    assert data.X.columns == (sf.Column("age", ("30", "41")),)
    assert (data.groups.tolist(), data.positive, data.name) == (["p", "p", "q"], "no", "data")
    assert read(TEXT, drop="patient,debt").target == "age"


def test_the_summary_says_what_was_read(read):
    assert read(TEXT, "late").summary() == (
        'data: 3 rows; 2 numeric columns and 1 nominal column ("patient").\n'
        'Target "late": "no" 2, "yes" 1. The positive class is "yes".'
    )


def test_equal_names_are_told_apart(read):
    assert read("a,a,A,y\n1.5,2,3,p\n4,5,6,q\n").X.names == ["a", "a (column2)", "A"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "lat"}, 'Did you mean "late"'),
        ({"target": "0"}, "numbered from 1 to 4"),
        ({"target": "late", "positive": "yse"}, 'Did you mean "yes"'),
        ({"target": "late", "drop": "late"}, "is the target"),
        ({"drop": ["late", "age", "debt"]}, "no column to learn from"),
        ({"nominal": "age", "numeric": "age"}, "both"),
        ({"decimal": "dot"}, "decimal mark"),
    ],
)
def test_mistaken_options(read, options, message):
    with pytest.raises(sf.InputError, match=message):
        read(TEXT, **options)


def test_a_column_named_like_the_target_is_pointed_out(read):
    text = "Label,x,flag\n" + "p,1.5,0\nq,2.5,1\n" * 3
    assert 'pass --target "Label"' in read(text).notes[0]
    assert read(text, "flag").notes == read(text, "label").notes == ()
