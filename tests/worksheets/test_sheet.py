import html
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.core.information import entropy, information_gain
from scratchforest.worksheets import AuditError, Comparison, Quotient, Worksheet

NAME = "<b>a_b & $c$ 50%"


@pytest.fixture
def sheet():
    sheet = Worksheet("Lab")
    sheet.stage("A split")
    sheet.note("Fourteen rows.")
    H = sheet.step("entropy", entropy, p=Quotient([9, 5], 14), terms=["yes", "no"])
    with sheet.headline():
        gain = sheet.step("gain", information_gain, H=H, W_b=[8, 6], H_b=[0.811278, 1.0])
    sheet.table(["column", "branches", "gain"], [["windy", 2, gain]], given=2)
    sheet.finding("Windy loses.")
    sheet.stage("Afterwards")
    with sheet.spoiler():
        sheet.step("entropy of outlook", entropy, p=[0.4, 0.6])
    return sheet


@pytest.fixture(scope="module")
def awkward():
    rows = np.array([[0, 1], [0, 2], [0, 9], [1, 3], [1, 4], [1, 5]])
    X = sf.Table(rows, [sf.Column(NAME, (NAME, "z\\{")), sf.Column("x")])
    y = [NAME] * 3 + ["other"] * 3
    forest = sf.recommended(n_estimators=10, random_state=0).fit(X, y)
    return [sf.audit(sf.C45Tree().fit(X, y), X, y), sf.audit(forest, X, y), sf.explain(forest, X[0])]


def test_values_are_named_and_unrounded(sheet):
    # 0.940286 - (8 * 0.811278 + 6 * 1) / 14 = 0.048127
    expected = {
        "entropy": 0.940286,
        "gain": 0.048127,
        "gain of windy": 0.048127,
        "entropy of outlook": 0.970951,
    }
    assert sheet.values() == pytest.approx(expected, abs=1e-6)
    sheet.step("gain", entropy, p=[0.5, 0.5])
    assert sheet.values()["gain (2)"] == 1


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "html"])
def test_without_answers_only_the_questions_remain(sheet, format):
    full, questions = sheet.render(format), sheet.render(format, answers=False)
    for answer in ["0.940", "0.048", "0.971", "Windy loses", "outlook"]:
        assert answer in full
        assert answer not in questions
    for given in ["9/14", "8, 6", "0.811278", "Fourteen rows", "windy"]:
        assert given in questions


def test_an_operand_that_is_the_result_itself_is_hidden():
    sheet = Worksheet("")
    sheet.step("gain", information_gain, H=0.7312, W_b=[3, 4], H_b=[0, 0])
    assert "0.7312" not in sheet.to_text(answers=False)


def test_a_nested_sheet_shows_its_headlines_and_checks_everything(sheet):
    sheet.verify("a count", 3, 4)
    outer = Worksheet("Outer")
    outer.nest("The part", sheet)
    assert list(outer.values()) == ["gain"]
    assert "Fourteen" not in str(outer)
    with pytest.raises(AuditError, match="a count: recomputed 3, but stored 4"):
        outer.check()


def test_a_mismatch_is_printed_and_raised():
    sheet = Worksheet("")
    sheet.step("entropy", entropy, p=[0.5, 0.5], stored=0.9)
    assert "MISMATCH. entropy: recomputed 1, but stored 0.9." in str(sheet)
    with pytest.raises(AuditError):
        sheet.check()


def test_a_mismatch_shows_the_digits_that_differ():
    assert "0.30000000000000004, but stored 0.3" in Comparison("x", 0.1 + 0.2, 0.3, tolerance=0).mismatch()
    assert Comparison("x", [1, np.nan], [1, np.nan]).mismatch() is None
    assert "entry [1]" in Comparison("x", [1e-20, 2e-20], [1e-20, 3e-20], scale=0).mismatch()
    assert "shape" in Comparison("x", [1, 1], 1).mismatch()


def test_a_large_table_is_abridged_but_all_in_the_values():
    sheet = Worksheet("")
    sheet.table(["row", *range(30)], [[f"r{row}", *range(30)] for row in range(500)])
    assert str(sheet).count("\n") < 15
    assert "and 492 more" in str(sheet)
    assert "and 21 more" in str(sheet)
    assert sheet.values()["29 of r499"] == 29


def test_save_takes_the_format_from_the_name(sheet, tmp_path):
    sheet.save(tmp_path / "lab.TEX", answers=False)
    assert (tmp_path / "lab.TEX").read_text(encoding="utf-8") == sheet.to_latex(answers=False) + "\n"
    with pytest.raises(sf.InputError, match="End its name in"):
        sheet.save(tmp_path / "lab.pdf")
    with pytest.raises(sf.InputError, match="True or False"):
        sheet.to_text(answers="no")


def test_the_page_is_well_formed_self_contained_and_keeps_names_as_text(awkward):
    for sheet in awkward:
        assert not re.search(r"<script|<link|src=|href=|url\(|<b>a_b", sheet.to_html())
        fragment = sheet._repr_html_().replace("<wbr>", "").replace("&ensp;", " ")
        assert NAME in "".join(ElementTree.fromstring(fragment).itertext())
        assert "<math>" in fragment
        assert html.escape(NAME) in fragment


def test_markdown_keeps_names_out_of_the_formulas(awkward):
    for sheet in awkward:
        prose, formulas = (" ".join(sheet.to_markdown().split("$$\n")[side::2]) for side in (0, 1))
        assert r"\<b\>a_b \& \$c\$ 50%" in prose
        assert "a_b" not in formulas


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_the_latex_compiles(awkward, tmp_path):
    parts = [sheet.to_latex(answers, standalone=False) for sheet in awkward for answers in (True, False)]
    document = awkward[0].to_latex().replace(r"\end{document}", "\n".join([*parts, r"\end{document}"]))
    (tmp_path / "lab.tex").write_text(document, encoding="utf-8")
    run = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "lab.tex"],
        cwd=tmp_path,
        capture_output=True,
    )
    assert run.returncode == 0, run.stdout[-600:]
