import io

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.report import plot_kmeans, plot_synthetic
from scratchforest.report.style import offscreen_axes
from tests.sampling.tables import SAMPLERS, gaussians, seeded, table_of

pytestmark = pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")


def test_lines_run_from_parent_through_new_row_to_parent():
    X, y = gaussians(12, 8, d=3)
    sampler = seeded(sf.SMOTE)
    rows, _ = sampler.fit_resample(X, y)
    ax = plot_synthetic(sampler, X, y, offscreen_axes(), columns=[2, 0])
    source, partner, _ = sampler.origin_.take(slice(20, None))
    wanted = np.stack([X[source], rows[20:], X[partner]], axis=1)[..., [2, 0]]
    assert np.array_equal([line.get_xydata() for line in ax.lines], wanted)
    assert (ax.get_title("left"), ax.get_xlabel()) == ("SMOTE: 4 added", "x2")


def test_hybrid_lines_end_at_centres_and_removed_rows_are_crossed():
    X, y = gaussians(40, 20)
    sampler = seeded(sf.HybridSampler).fit(X, y)
    ax = plot_synthetic(sampler, X, y, offscreen_axes(), most=3)
    assert ax.get_title("left") == "HybridSampler: 10 added (3 shown), 10 removed"
    assert all(
        line.get_xydata()[2].tolist() in sampler.over_sampler_.cluster_centers_.tolist() for line in ax.lines
    )
    assert np.array_equal(ax.collections[-1].get_offsets(), np.delete(X, sampler.origin_.source, axis=0))


@pytest.mark.parametrize("maker", SAMPLERS)
def test_every_sampler_is_drawn_on_an_awkward_table(maker):
    X, y = table_of("multi-class")
    ax = plot_synthetic(seeded(maker).fit(X, y), X, y, offscreen_axes())
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("y", "z")  # the numeric columns


def test_users_text_stays_text():
    X, y = table_of("mixed")
    odd = "<b>a_b & $c^$ 50%"
    X = sf.Table(X.values, [sf.Column(odd, (odd, "q", "r", "s")), *X.columns[1:]])
    y = np.where(y == "d", odd, "b")
    ax = plot_synthetic(seeded(sf.SMOTE).fit(X, y), X, y, offscreen_axes(), columns=[odd, "z"])
    ax.figure.savefig(io.BytesIO(), dpi=30)  # would fail on $c^$ as mathematics
    assert ax.get_xticklabels()[0].get_text() == ax.get_xlabel() == odd.replace("$", r"\$")


def test_kmeans_paths_by_hand():
    X = np.array([[0, 0], [2, 0], [1, 3], [8, 7], [10, 7], [9, 10]])
    ax = plot_kmeans(sf.KMeans(2, init=X[:2]).fit(X), X, offscreen_axes())
    # The second centre: its start, the mean of rows 1, 3, 4 and 5, then twice that of rows 3, 4 and 5.
    assert ax.lines[1].get_xydata().tolist() == [[2, 0], [29 / 4, 6], [9, 8], [9, 8]]
    assert ax.get_title("left") == "k-means: 3 passes"


def test_mistakes_are_named():
    X, y = gaussians(12, 8)
    for draw, message in [
        (lambda: plot_synthetic(sf.SMOTE(), X, y), "not fitted"),
        (lambda: plot_synthetic(sf.SMOTE().fit(X, y), X + 1, y), "other data"),
        (lambda: plot_synthetic(sf.KMeans(), X, y), "needs a fitted sampler"),
        (lambda: plot_kmeans(sf.SMOTE(), X), "needs a fitted KMeans"),
        (lambda: plot_kmeans(sf.KMeans(2).fit(X[:, :1]), X[:, :1]), "two different columns"),
    ]:
        with pytest.raises(sf.InputError, match=message):
            draw()
