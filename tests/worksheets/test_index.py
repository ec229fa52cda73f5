import inspect
import json
import re
from collections import Counter

import numpy as np
import pytest

from scratchforest.cli import main
from scratchforest.core.step import Step
from scratchforest.worksheets import Worksheet
from scratchforest.worksheets.formula import evaluate, parse
from scratchforest.worksheets.index import all_equations, listing_of, tagged_functions
from scripts import formula_index
from tests.worksheets.as_printed import assert_adds_up
from tests.worksheets.samples import samples

EQUATIONS = all_equations()
each_equation = pytest.mark.parametrize("function", EQUATIONS.values(), ids=EQUATIONS)


def test_no_two_equations_share_a_name():
    counts = Counter(function.__name__ for function in tagged_functions())
    assert [name for name, count in counts.items() if count > 1] == []


def test_the_index_misses_no_tag():
    sources = (formula_index.ROOT / "scratchforest").rglob("*.py")
    tags = sum(len(re.findall(r"^ *@equation\(", path.read_text("utf-8"), re.M)) for path in sources)
    assert tags == len(EQUATIONS)


def test_every_equation_has_a_hand_computed_test():
    tests = formula_index.hand_tests()
    assert [name for name, function in EQUATIONS.items() if listing_of(function).test not in tests] == []


def test_the_page_is_current():
    current = formula_index.PAGE.read_text(encoding="utf-8") == formula_index.page()
    assert current, "docs/formulas.md is stale. Run: python scripts/formula_index.py"


@each_equation
def test_the_formula_names_every_argument(function):
    words = set(re.findall(r"\w+", function.equation.formula.partition("=")[2]))
    assert set(inspect.signature(function).parameters) <= words


@each_equation
def test_the_formula_is_the_function_and_prints_truly(function):
    formula, sheet = parse(function).plain, Worksheet("samples")
    defined = list(samples(function))
    assert len(defined) >= 3
    with np.errstate(all="ignore"):
        for arguments in defined:
            assert function(**arguments) == pytest.approx(evaluate(formula, arguments), abs=1e-9), arguments
        for arguments in [one for one in defined if all(np.all(value) for value in one.values())][:2]:
            sheet.add(Step("sample", function, arguments))
    assert_adds_up(sheet, at_least=0)
    assert sheet.to_latex().count("{") == sheet.to_latex().count("}")


@pytest.mark.parametrize("number", range(1, 12))
def test_every_equation_of_wang_and_liu_is_listed(number):
    cited = rf"Wang and Liu, eqs?\. (\d+(, | and ))*{number}\b"
    assert any(re.search(cited, function.equation.source) for function in EQUATIONS.values())


@pytest.mark.parametrize(
    "ingredient", ["centre", "gain", "Euclidean", "weighted distance", "cost factor", "Bayes risk", "AUC"]
)
def test_every_ingredient_of_ren_is_listed(ingredient):
    sources = [function.equation.source for function in EQUATIONS.values()]
    assert any(source.startswith("Ren") and ingredient in source for source in sources)


def test_the_command_lists_and_searches(capsys):
    assert main(["formulas"]) == 0
    assert "H = -sum(p * log2(p))\n    Shannon entropy; standard\n" in capsys.readouterr().out

    assert main(["formulas", "SHANNON", "one term", "--format", "json"]) == 0
    (entry,) = json.loads(capsys.readouterr().out)
    assert entry["function"] == "scratchforest.core.information.x_log_x"
    assert entry["test"] == "test_x_log_x_by_hand"

    assert main(["formulas", "quaternion"]) == 2
    assert 'No formula mentions "quaternion"' in capsys.readouterr().err
