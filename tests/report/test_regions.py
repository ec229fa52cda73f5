import numpy as np
import pytest

import scratchforest as sf
from scratchforest.report import plot_decision_regions
from scratchforest.report.style import offscreen_axes, tint


def shade_at(ax, x, y):
    image = ax.images[0]
    left, right, low, high = image.get_extent()
    last = len(image.get_array()) - 1
    return tuple(
        image.get_array()[round(last * (y - low) / (high - low)), round(last * (x - left) / (right - left))]
    )


class Diagonal:
    """A model of someone else's, which takes bare arrays."""

    def predict(self, X):
        return np.where(X[:, 2] > X[:, 0] + X[:, 1], "up", "down")


def test_the_shade_is_the_prediction_with_other_columns_at_their_median():
    X, y = [[0, 0, 0], [10, 3, 10], [5, 90, 5]], ["down", "up", "up"]
    ax = plot_decision_regions(Diagonal(), X, y, offscreen_axes(), columns=(0, 2), resolution=50)
    # The middle column is held at 3, so the border is x2 = x0 + 3.
    assert shade_at(ax, 4, 8) == pytest.approx(tint(1))
    assert shade_at(ax, 4, 6) == pytest.approx(tint(0))
    assert "other columns" in ax.get_title("left")


def test_categories_gaps_and_awkward_names():
    awkward = r"$\nosuchcommand$"
    values = np.array([[0, 1], [0, 2], [0, np.nan], [1, 1], [1, 2], [1, 3]])
    X = sf.Table(values, [sf.Column(awkward, ("a", awkward)), sf.Column("size")])
    y = [awkward] * 3 + ["_b"] * 3
    ax = plot_decision_regions(sf.C45Tree().fit(X, y), X, y, offscreen_axes(), columns=["size", awkward])
    ax.figure.draw_without_rendering()
    assert [shade_at(ax, 2, 0.4), shade_at(ax, 2, 0.6)] == [pytest.approx(tint(0)), pytest.approx(tint(1))]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [r"\$\nosuchcommand\$", "_b"]


def test_mistakes_are_named():
    X, y = [[0, np.nan, 1], [1, np.nan, 0]], [0, 1]
    tree = sf.C45Tree().fit(X, y)
    for model, columns, message in [
        (sf.C45Tree(), (0, 2), "not fitted"),
        (sf.SMOTE(), (0, 2), "no predict"),
        (tree, (0, 0), "two different columns"),
        (tree, (0, 1), "no known value"),
    ]:
        with pytest.raises(sf.InputError, match=message):
            plot_decision_regions(model, X, y, offscreen_axes(), columns=columns)
    with pytest.raises(sf.InputError, match='label "no", "yes"'):
        plot_decision_regions(tree, X, ["no", "yes"], offscreen_axes(), columns=(0, 2))
    with pytest.raises(sf.InputError, match="cannot be drawn"):
        plot_decision_regions(tree, [[-1e308, 0, 0], [1e308, 0, 1]], y, offscreen_axes(), columns=(0, 2))
