"""Redo a worksheet from its printed text alone, as a student with a calculator would.

Nothing here uses the package's own formula walker: the lines go through Python's `eval`.
"""

import math
import re
from decimal import Decimal

CALCULATOR = {
    **{name: getattr(math, name) for name in ["sqrt", "log2", "exp", "floor", "ceil"]},
    **{"ln": math.log, "abs": abs, "min": min, "max": max, "__builtins__": {}},
    "argmin": lambda values: values.index(min(values)),
    "argmax": lambda values: values.index(max(values)),
}
NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"


def printed_lines(text):
    """Each substituted line of a text worksheet, with the result printed after it."""
    for step in re.findall(
        r"^\d+\.\d* .*\n(?:    \[.*\n)?(    (\w+) = .*\n(?:     .*\n)*)", text + "\n", re.M
    ):
        body, symbol = step
        margin = " " * (5 + len(symbol))
        lines = re.sub(rf"\n{margin}  ", " ", body).splitlines()[1:]  # joins what was wrapped
        lines = [line.removeprefix(margin) for line in lines]
        if len(lines) == 2 and lines[0].startswith("= "):
            yield lines[0][2:], lines[1][2:]
        for line in lines:
            if found := re.fullmatch(rf"(?!= ).*?: ([^:#]*) = ({NUMBER})(?: +# .*)?", line):
                yield found[1], found[2]


def assert_adds_up(sheet, at_least=1):
    """Every substituted line gives its printed result, to one unit of the last digit."""
    lines = list(printed_lines(str(sheet)))
    assert len(lines) >= at_least, f"only {len(lines)} substituted lines in\n{sheet}"
    for line, result in lines:
        unit = 10.0 ** Decimal(result).as_tuple().exponent
        assert abs(eval(line, CALCULATOR) - float(result)) <= min(
            unit, max(1e-3, abs(float(result)) / 100)
        ), (line, result)


def assert_hides_answers(sheet):
    """No result of three or more digits, rounded or not, is left in any export without answers."""
    questions = [sheet.render(format, answers=False) for format in ("text", "markdown", "latex", "html")]
    assert not list(printed_lines(questions[0]))
    shown = {abs(float(found)) for found in re.findall(r"\d+\.\d{3,}", " ".join(questions))}
    for name, value in sheet.values().items():
        if (
            0.01 <= abs(value) < math.inf
            and abs(value - round(value, 3)) > 1e-9
            and f"{abs(value):.3f}" in str(sheet)
        ):
            leaks = [one for one in shown if one in (round(abs(value), 3), float(f"{abs(value):.6g}"))]
            assert not leaks, f'"{name}" = {value} shows in\n{questions[0]}'


def assert_sound(sheet, at_least=1, most_lines=120):
    """All that every worksheet promises: it adds up, hides its answers, is short, and passes its check."""
    assert_adds_up(sheet, at_least)
    assert_hides_answers(sheet)
    assert str(sheet).count("\n") < most_lines, f"more than {most_lines} lines:\n{sheet}"
    assert all(sheet.render(format) for format in ("markdown", "latex", "html"))
    assert sheet.check() > 0
