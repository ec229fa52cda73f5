import pytest

import scratchforest as sf

ROWS = [
    [34.0, 1200.5, "Leeds"],
    [51.0, -3.25, "Bath"],
    [29.0, 0.75, "Leeds"],
    [34.0, 18.0, "Bath"],
    [62.0, 7.5, "Leeds"],
    [45.0, 930.0, "Bath"],
]
LABELS = ["no", "yes", "no", "no", "yes", "no"]
HEADER = "age,debt,city,late\n"
BODY = "".join(
    f"{age:g},{debt},{city},{late}\n" for (age, debt, city), late in zip(ROWS, LABELS, strict=True)
)
CLEAN = HEADER + BODY
FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "bars": CLEAN.replace(",", " | "),
    "one space": CLEAN.replace(",", " "),
    "aligned": CLEAN.replace(",", " \t  "),
    "comma and tab": CLEAN.replace(",", ",\t"),
    "quoted": "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.splitlines()),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n  \n") + ",,,\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": HEADER + BODY.replace("\n", ",\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "title": "Loans, 2024\n\n" + CLEAN,
    "padded title": "Loans,,,\n,,,\n" + CLEAN,
    "export details": "Source,bank,,\nRows,6,,\n" + CLEAN,
    "group names": "person,,place,\n" + CLEAN,
    "units": HEADER + "years,EUR,,\n" + BODY,
    "comments": "# made, once\n" * 400 + CLEAN + "# end\n",
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "totals": CLEAN + "Total,2153.5,,2\n",
    "joined files": CLEAN.replace("34,18.0", HEADER + "34,18.0"),
    "letter case": CLEAN.replace("7.5,Leeds,yes", "7.5, LEEDS ,Yes"),
    "accountant": CLEAN.replace("-3.25", "(3.25)").replace("1200.5", '"$1,200.50"'),
    "pandas index": "," + HEADER + "".join(f"{i},{line}\n" for i, line in enumerate(BODY.splitlines())),
    "R row names": HEADER + "".join(f'"{i + 1}",{line}\n' for i, line in enumerate(BODY.splitlines())),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("target", [None, "LATE"])
def test_every_form_gives_the_clean_result(read, form, target):
    data = read(FORMS[form], target)
    assert (data.X.names, data.target) == (["age", "debt", "city"], "late")
    assert (data.X.to_rows(), data.y.tolist()) == (ROWS, LABELS)


@pytest.mark.parametrize(
    "text", [BODY, "My loans\n" + BODY, BODY.replace(",", "  "), BODY.replace(",", ";").replace(".", ",")]
)
def test_without_a_header_no_row_is_lost(read, text):
    data = read(text)
    assert (data.X.to_rows(), data.X.names, data.X.named) == (ROWS, ["column1", "column2", "column3"], False)


@pytest.mark.parametrize(
    ("top", "is_header"),
    [
        ("0,1,2,3", True),
        ("0,1,2,kind", True),
        ("2019,2020,2021,kind", True),
        ("2024-01,2024-02,2024-03,kind", True),
        ("400.5,402.1,407.3,class", True),
        ("5,1,7,rare", False),
        ("5.5,?,7,a", False),
    ],
)
def test_numbers_as_names(read, top, is_header):
    rows = "1.5,2.5,3.5,0\n4.5,0.5,1.5,1\n" if top == "0,1,2,3" else "1.5,2.5,3.5,a\n4.5,0.5,1.5,b\n"
    assert len(read(f"{top}\n{rows * 3}").y) == 7 - is_header


def test_a_header_is_found_among_words_alone(read):
    rows = "sunny,hot,no\nrainy,mild,yes\nsunny,mild,yes\nrainy,hot,no\n"
    assert len(read(rows).y) == len(read("sky,heat,play\n" + rows).y) == 4
    assert len(read("sky,heat,play\n" + rows, header=False).y) == 5
    assert read(rows, header=True).target == "no"


def test_quotes_hold_separators_quotes_and_line_breaks(read):
    data = read('x,note,y\n1,"a, b",p\n1,"say ""hi""",q\n2,"two\nlines",p\n2,5" disk,q\n')
    assert data.X.cells(1).tolist() == ["a, b", 'say "hi"', "two lines", '5" disk']


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (HEADER, "no rows"),
        ("late\nyes\nno\n", "only one column"),
        (CLEAN + "1,2\n", "line 8: the row has 2 cells, where others have 4"),
        (CLEAN + "1,2,5,Bath,no\n", "line 8: the row has 5 cells"),
        ("a,b,y\n" + "1,5,2,5,3,5,no\n" * 3, "line 1: the header has 3 names"),
        ("age,debt,late\n" + BODY, "line 1: the header has 3 names"),
        (CLEAN.replace("-3.25,Bath", '-3.25,"Bath'), "line 3: a quote"),
        (CLEAN.replace("Bath", '"Bath'), "line 3: a quote"),
        (CLEAN.replace("Leeds", "Zürich").encode("cp1252"), "--encoding"),
        (CLEAN.encode("utf-16-le"), "--encoding"),
        (b"PK\x03\x04workbook", "Save the sheet as CSV"),
        ('[{"age": 3}]', "JSON"),
    ],
)
def test_a_broken_file_gets_a_message_with_the_cause(read, text, message):
    with pytest.raises(sf.InputError, match=message):
        read(text)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_named_encoding_is_used(read, encoding):
    data = read(CLEAN.replace("Leeds", "Zürich").encode(encoding), encoding=encoding)
    assert data.X.columns[2].categories == ("Bath", "Zürich")


def test_what_cannot_be_opened_is_named(tmp_path, write):
    with pytest.raises(sf.InputError, match="Cannot read .*absent.csv"):
        sf.read_table(tmp_path / "absent.csv")
    with pytest.raises(sf.InputError, match="folder"):
        sf.read_table(tmp_path)
    with pytest.raises(sf.InputError, match="no encoding"):
        sf.read_table(write(CLEAN), encoding="rot13")


def test_a_file_that_is_too_wide_is_refused(read):
    with pytest.raises(sf.InputError, match="Too many columns"):
        read("1," * 100_001 + "1\n")
