import subprocess
import sys

import matplotlib

from scratchforest.report import style

AWKWARD = r"<b>a_b & $c$ 50% $\nosuchcommand$"


def test_awkward_text_is_drawn_as_text():
    ax = style.offscreen_axes()
    (line,) = ax.plot([0, 1], **style.line_style(0))
    style.label_axes(ax, AWKWARD, AWKWARD, AWKWARD)
    legend = style.add_legend(ax, [line, line], [AWKWARD, "_hidden"])
    ax.figure.draw_without_rendering()  # mathtext would raise on \nosuchcommand

    shown = [text._preprocess_math(text.get_text()) for text in legend.get_texts()]
    assert shown == [(AWKWARD, False), ("_hidden", False)]


def test_fifty_series_all_look_different():
    assert len({tuple(style.line_style(position).values()) for position in range(50)}) == 50


def test_global_settings_are_left_alone():
    before = repr(matplotlib.rcParams)
    ax = style.offscreen_axes()
    style.label_axes(ax, "title")
    assert style.get_axes(ax) is ax
    assert repr(matplotlib.rcParams) == before


def test_importing_the_package_does_not_import_matplotlib():
    code = "import sys, scratchforest.report; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
