import csv
import io
import json

import numpy as np
import pytest

from scratchforest import InputError
from scratchforest.core.texttable import Cell, TextTable

AWKWARD = "<b>a_b & $c$ 50%"
TABLE = TextTable(["name", "auc"], [[AWKWARD, Cell(0.91234, "0.91 ± 0.02", bold=True)], ["=x|y", np.nan]])


def test_wide_characters_and_accents_line_up():
    lines = TextTable(["a", "n"], [["年齢", 1], ["e\u0301", 22]]).to_text().splitlines()
    assert lines == ["a      n", "----  --", "年齢   1", "e\u0301     22"]


def test_csv_keeps_values_and_disarms_formulas():
    rows = list(csv.reader(io.StringIO(TABLE.to_csv())))
    assert rows == [["name", "auc"], [AWKWARD, "0.91234"], ["'=x|y", ""]]


def test_json_has_plain_values_and_no_nan():
    assert json.loads(TABLE.to_json()) == [{"name": AWKWARD, "auc": 0.91234}, {"name": "=x|y", "auc": None}]
    assert json.loads(TextTable(["n", "x"], [[np.int64(3), np.inf]]).to_json()) == [{"n": 3, "x": None}]


@pytest.mark.parametrize(
    ("format", "text", "bold"),
    [
        ("markdown", r"\<b\>a_b \& \$c\$ 50%", "**0.91 ± 0.02**"),
        ("latex", r"\textless{}b\textgreater{}a\_b \& \$c\$ 50\%", r"\textbf{0.91 $\pm$ 0.02}"),
        ("html", "&lt;b&gt;a_b &amp; $c$ 50%", "<strong>0.91 ± 0.02</strong>"),
    ],
)
def test_markup_is_escaped(format, text, bold):
    assert text in TABLE.render(format)
    assert bold in TABLE.render(format)


def test_a_table_without_rows_has_its_header():
    assert TextTable(["a", "b"], []).to_text() == "a  b\n-  -"


def test_an_unknown_format_gets_a_suggestion():
    with pytest.raises(InputError, match='Did you mean "latex"'):
        TABLE.render("latx")
