import pytest

from scratchforest.core.escaping import escape_latex, escape_markdown, escape_spreadsheet, printable


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =1", "\t=1", "\r=1", "-inf"])
def test_a_formula_stays_text(text):
    assert escape_spreadsheet(text) == "'" + text


@pytest.mark.parametrize("text", ["-1", "+1", "-0.5", "-1e-3", "-", "+", "a=b", ""])
def test_what_no_spreadsheet_runs_is_unchanged(text):
    assert escape_spreadsheet(text) == text


def test_latex_escapes_each_character_once():
    assert escape_latex(r"\{~") == r"\textbackslash{}\{\textasciitilde{}"
    assert escape_latex("[a]--b") == "{[}a{]}-{}-b"


def test_markdown_starts_no_list_heading_or_link():
    escaped = [escape_markdown(text) for text in ["1. a", "- a", "# a", "[a](b)", "-1.5"]]
    assert escaped == [r"1\. a", r"\- a", r"\# a", r"\[a\](b)", "-1.5"]


def test_a_terminal_is_not_steered():
    assert printable("a\x1b]0;title\x07\u202eé") == r"a\x1b]0;title\x07\u202eé"
