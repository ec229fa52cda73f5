import numpy as np
import pytest

import scratchforest as sf
from scratchforest.report import plot_oob_error, plot_tree_weights
from scratchforest.report.style import offscreen_axes

DATA = sf.make_imbalanced(120, 4, n_classes=3, n_nominal=1, missing=0.1, random_state=0)


def test_the_bars_are_the_tree_weights():
    forest = sf.rf(8, voting=sf.AUCVote(), random_state=0).fit(DATA.X, DATA.y)
    ax = plot_tree_weights(forest, offscreen_axes())
    assert ax.patches[0].get_data().values.tolist() == forest.tree_weights_.tolist()
    assert list(ax.lines[0].get_ydata()) == [1 / 8, 1 / 8]


@pytest.mark.parametrize(
    "forest",
    [
        sf.rf(12),
        sf.weighted_cost_rf(12),
        sf.recommended(n_estimators=25),
        sf.rf(12, sampler=sf.RandomOverSampler()),
        sf.rf(6, bagging=sf.Bootstrap(sampler=sf.SMOTE())),
    ],
)
def test_the_curves_end_at_the_forests_own_errors(forest):
    weights = None if getattr(forest.bagging, "sampler", None) else np.arange(120) % 4
    forest.set_params(random_state=0).fit(DATA.X, DATA.y, weights)
    overall, *by_class = plot_oob_error(forest, DATA.X, DATA.y, offscreen_axes(), sample_weight=weights).lines
    assert overall.get_xdata().tolist() == list(range(1, forest.n_estimators + 1))
    assert overall.get_ydata()[-1] == pytest.approx(1 - forest.oob_score_)
    for label, line in zip(forest.classes_, by_class, strict=True):
        proba = forest.oob_decision_function_[DATA.y == label]
        predicted = forest.classes_[forest.decision_.choose(proba[~np.isnan(proba[:, 0])])]
        assert line.get_ydata()[-1] == pytest.approx(np.mean(predicted != label))


def test_a_misleading_curve_is_refused():
    with pytest.raises(sf.InputError, match="no honest out-of-bag"):
        plot_oob_error(sf.hsrf(3).fit(DATA.X, DATA.y), DATA.X, DATA.y, offscreen_axes())
    with pytest.raises(sf.InputError, match="not the data"):
        plot_oob_error(sf.rf(3).fit(DATA.X, DATA.y), DATA.X[1:], DATA.y[1:], offscreen_axes())
    with pytest.raises(sf.InputError, match="needs a Forest, not a C45Tree"):
        plot_tree_weights(sf.C45Tree(), offscreen_axes())
    with pytest.raises(sf.InputError, match="not fitted"):
        plot_tree_weights(sf.rf(), offscreen_axes())
