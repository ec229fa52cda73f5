import ast

import numpy as np
import pytest

from scratchforest import InputError, equation
from scratchforest.core.impurity import information
from scratchforest.core.information import entropy
from scratchforest.worksheets import AuditError, Quotient, Total, Worksheet
from scratchforest.worksheets.formula import evaluate
from scratchforest.worksheets.notation import Latex, MathML, Notation
from scratchforest.worksheets.typeset import typeset
from tests.worksheets.as_printed import assert_adds_up, printed_lines


def tree(text):
    return ast.parse(text, mode="eval").body


def line_of(function, **arguments):
    sheet = Worksheet("")
    sheet.step("it", function, **arguments)
    assert_adds_up(sheet)
    return next(printed_lines(str(sheet)))


@equation("d = a - b", source="test", status="ours")
def difference(a, b):
    return a - b


@equation("m = mean(x) + max(x)", source="test", status="ours")
def mean_plus_max(x):
    return x.mean(axis=0) + x.max(axis=0)


@equation("r = a / b", source="test", status="ours")
def ratio_or_zero(a, b):
    return a / b if b else 0.0


def test_sums_run_along_the_first_axis():
    # The columns sum to 1 + 3 and 2 + 5.
    assert evaluate(tree("sum(a)"), {"a": [[1, 2], [3, 5]]}).tolist() == [4, 7]


def test_an_overflow_is_undefined_and_not_a_wrong_zero():
    assert np.isnan(evaluate(tree("1e308 / (a + a)"), {"a": 1e308}))


def test_comparisons_count_as_one_or_zero():
    assert evaluate(tree("(a > 1) + (a > 2)"), {"a": [1, 2, 3]}).tolist() == [0, 1, 2]


def test_an_absent_class_is_a_term_of_zero():
    assert line_of(entropy, p=[0.5, 0, 0.5]) == ("-(0.5 * log2(0.5) + 0 + 0.5 * log2(0.5))", "1")


def test_another_equation_is_written_out():
    # 4 * 2 - 3 * 1.585 = 3.245
    assert line_of(information, n=[3, 1]) == ("(3 + 1) * log2(3 + 1) - (3 * log2(3) + 1 * log2(1))", "3.245")


def test_quotients_and_totals_show_their_parts():
    assert line_of(difference, a=Quotient(9, 14), b=Total([0.25, 0.125])) == (
        "9/14 - (0.25 + 0.125)",
        "0.268",
    )


def test_a_long_sum_is_abridged_and_still_adds_up():
    # 4 + ... + 100 = 5050 - 6
    line, result = line_of(mean_plus_max, x=np.arange(1.0, 101), terms=range(100))
    assert line == "(1 + 2 + 3 + 5044) / 100 + max([1, 2, 3, 100])  # 0, 1, 2, the other 97"
    assert result == "150.5"


def test_operands_get_the_digits_that_cancellation_needs():
    assert line_of(difference, a=1.23456789, b=1.23456)[1] == "7.89e-06"
    assert line_of(difference, a=1.23456789, b=0.5) == ("1.2346 - 0.5", "0.735")


def test_rounding_noise_prints_as_zero_but_small_data_does_not():
    assert line_of(difference, a=0.1 + 0.2, b=0.3)[1] == "0"
    assert line_of(difference, a=3e-20, b=1e-20)[1] == "2.00e-20"


def test_lines_add_up_at_any_magnitude():
    rng = np.random.default_rng(0)
    for power in [-300, -9, -3, 0, 3, 9, 14, 16, 300]:
        line_of(difference, a=rng.normal() * 10.0**power, b=rng.normal() * 10.0**power)
        line_of(mean_plus_max, x=rng.normal(size=9) * 10.0**power)


def test_a_convention_is_named_where_the_formula_is_undefined():
    sheet = Worksheet("")
    assert sheet.step("it", ratio_or_zero, a=0, b=0) == 0
    assert "a convention gives the result" in str(sheet)
    assert sheet.check() == 1


def test_a_formula_that_is_not_its_function_fails_the_check():
    sheet = Worksheet("")
    sheet.step("it", equation("d = a + b", source="test", status="ours")(lambda a, b: a - b), a=5, b=2)
    with pytest.raises(AuditError, match="recomputed 7, but stored 3"):
        sheet.check()


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("d = a[0]", "cannot stand in a formula"),
        ("d = z", '"z" cannot'),
        ("a +", "must read"),
        ("d = f(a)", "calls f"),
    ],
)
def test_a_bad_formula_is_named(formula, message):
    with pytest.raises(InputError, match=message):
        Worksheet("").step("it", equation(formula, source="test", status="ours")(lambda a: a), a=1.0)


def test_plain_text_keeps_the_meaning_of_any_expression():
    rng = np.random.default_rng(0)

    def expression(depth):
        if depth == 0:
            return rng.choice(["2", "3", "0.7", "(-5)"])
        shape = rng.choice(
            ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "(-{})", "({} ** 2)", "({} < {})"]
        )
        return shape.format(expression(depth - 1), expression(rng.integers(depth)))

    for _ in range(500):
        original = tree(expression(4))
        written = tree("".join(typeset(original, Notation())))
        assert evaluate(written, {}) == pytest.approx(evaluate(original, {}), nan_ok=True, abs=1e-9)


def test_latex_and_mathml_of_a_formula():
    formula = tree("gamma_i * sqrt(w) / 2 - x ** 2")
    assert "".join(typeset(formula, Latex())) == r"\frac{{\gamma}_{i} \times \sqrt{w}}{2} - x^{2}"
    mathml = "".join(typeset(formula, MathML()))
    assert mathml.startswith("<mfrac><mrow><msub><mi>γ</mi><mrow><mi>i</mi></mrow></msub>")
    assert mathml.endswith("<msup><mrow><mi>x</mi></mrow><mrow><mn>2</mn></mrow></msup>")
