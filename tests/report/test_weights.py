import io

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.report import plot_tiers
from scratchforest.report.style import offscreen_axes


def table(d=8):
    X = np.random.default_rng(0).normal(size=(150, d))
    names = [r"_a & $\c$ 50%", *(f"x{j}" for j in range(1, d))]
    return sf.Table(X, [sf.Column(name) for name in names]), X[:, :4] @ [4, 3, 2, 1] > 1


def legend(ax):
    return [text.get_text().split()[0] for text in ax.get_legend().get_texts()]


def test_one_bar_a_column_best_first_and_tiers_differ_without_colour():
    part, ax = sf.TieredFeatures().fit(*table()), offscreen_axes()
    assert plot_tiers(part, ax) is ax
    assert [bar.get_width() for bar in ax.patches] == sorted(part.feature_importances_, reverse=True)
    assert legend(ax) == ["high", "middle", "low", "dropped"]
    assert len({bars[0].get_hatch() for bars in ax.containers[:3]}) == 3
    assert ax.get_yticklabels()[0].get_text() == r"_a & \$\c\$ 50%"
    ax.figure.savefig(io.BytesIO())  # the name would stop Matplotlib if it were read as mathematics


def test_a_selector_is_kept_or_dropped_and_many_columns_go_by_rank():
    ax = plot_tiers(sf.ReliefF(n_features_to_select=5).fit(*table(60)), offscreen_axes())
    assert legend(ax) == ["kept", "dropped"]
    assert [len(bars) for bars in ax.containers] == [5, 55]
    assert ax.get_ylabel() == "rank of the column"


def test_a_forest_is_drawn_only_if_it_has_tiers():
    assert len(plot_tiers(sf.r_rf(n_estimators=2).fit(*table()), offscreen_axes()).patches) == 8
    with pytest.raises(sf.InputError, match="no tiers"):
        plot_tiers(sf.rf(n_estimators=2).fit(*table()))
    with pytest.raises(sf.NotFittedError):
        plot_tiers(sf.TieredFeatures())
