import numpy as np
import pytest

import scratchforest as sf
from scratchforest.report import plot_calibration, plot_threshold
from scratchforest.report.style import offscreen_axes

DATA = sf.make_imbalanced(200, 3, random_state=0)


def test_the_chosen_threshold_stands_at_the_top_of_its_curve():
    forest = sf.recommended("f1", n_estimators=30, random_state=0).fit(DATA.X, DATA.y)
    ax = plot_threshold(forest, offscreen_axes())
    ax.figure.draw_without_rendering()
    recall, _, f1, _, _, chosen = ax.lines
    assert chosen.get_xdata()[0] == forest.threshold_for("f1")
    assert f1.get_ydata()[f1.get_xdata().searchsorted(chosen.get_xdata()[0])] == f1.get_ydata().max()
    assert recall.get_ydata()[0] == 1 and (np.diff(recall.get_ydata()) <= 0).all()


def test_calibration_points():
    # Below 1/2: mean (0.1 + 0.2 + 0.3) / 3 = 0.2, one of three ill. Above: (0.6 + 1) / 2 = 0.8, one of two.
    y, p = ["well", "$ill$", "well", "well", "$ill$"], [0.1, 0.2, 0.3, 0.6, 1.0]
    ax = plot_calibration(y, p, offscreen_axes(), positive="$ill$", n_bins=2)
    assert ax.lines[1].get_xydata() == pytest.approx(np.array([[0.2, 1 / 3], [0.8, 1 / 2]]))
    assert [text.get_text() for text in ax.texts] == ["3", "2"]
    assert ax.get_legend().get_texts()[1].get_text() == r"class \$ill\$"


def test_rows_without_an_oob_score_are_left_out():
    scores = np.array([[0.9, 0.1], [np.nan, np.nan], [0.8, 0.2], [0.3, 0.7]])
    ax = plot_calibration([0, 0, 0, 1], scores, offscreen_axes(), n_bins=2)
    assert [text.get_text() for text in ax.texts] == ["2", "1"]


def test_a_curve_for_each_model_and_class():
    ax = plot_calibration([0, 1, 2], {"a": np.eye(3), "b": np.full((3, 3), 1 / 3)}, offscreen_axes())
    assert [len(line.get_xdata()) for line in ax.lines[1:]] == [2, 2, 2, 1, 1, 1]


def test_mistakes_are_named():
    with pytest.raises(sf.InputError, match="TunedThreshold"):
        plot_threshold(sf.rf(3).fit(DATA.X, DATA.y), offscreen_axes())
    with pytest.raises(sf.InputError, match="from 0 to 1"):
        plot_calibration([0, 0, 1], [0, 1, 7], offscreen_axes())
