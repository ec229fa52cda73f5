import itertools

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.report import plot_tree
from scratchforest.report.style import offscreen_axes

AWKWARD = r"<b>a_b & $c$ 50% $\nosuchcommand$"


@pytest.fixture(autouse=True)
def no_window():
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def credit_tree():
    data = sf.load_dataset("german_credit")
    return sf.C45Tree().fit(data.X, data.y)


def words(ax):
    return [text.get_text() for text in ax.texts]


def assert_legible(ax):
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))
    assert all(ax.bbox.contains(*box.min) and ax.bbox.contains(*box.max) for box in boxes)
    assert min(text.get_fontsize() for text in ax.texts) >= 6


def test_weather_is_drawn_whole_and_in_order():
    data = sf.load_dataset("weather")
    tree = sf.C45Tree().fit(data.X, data.y)
    ax = plot_tree(tree)
    assert_legible(ax)
    assert ax.get_title("left") == "C4.5 tree: 5 leaves"
    # Each printed line that ends in a leaf, "humidity <= 75: yes (2.0)", is one line of the picture.
    printed = [line.split(": ") for line in tree.to_text().splitlines() if line.endswith(")")]
    for line, (test, outcome) in enumerate(printed):
        *_, answer, leaf = (one.get_text() for one in ax.texts if one.get_position()[1] == line)
        assert leaf == outcome and test.endswith(answer)


@pytest.mark.parametrize("size", [None, (4, 3), (12, 3), (4, 10)])
def test_a_wide_multiway_tree_is_abridged_to_fit(credit_tree, size):
    ax = plot_tree(credit_tree, size and offscreen_axes(size))
    assert_legible(ax)
    drawn = sum(word.endswith(")") for word in words(ax))
    named = sum(int(word.split()[-3]) for word in words(ax) if word.endswith("leaves …"))
    assert drawn + named == credit_tree.n_leaves_
    assert f"abridged: {drawn} of {credit_tree.n_leaves_} leaves" in ax.get_title("left")


def test_labels_stay_apart_when_the_figure_shrinks_afterwards(credit_tree):
    ax = plot_tree(credit_tree, max_leaves=15)
    ax.figure.set_size_inches(0.75 * ax.figure.get_size_inches())
    assert_legible(ax)


def test_what_was_left_out_can_be_drawn(credit_tree):
    note = next(word for word in words(plot_tree(credit_tree, max_depth=1)) if word.startswith("node"))
    _, node, n_leaves, *_ = note.replace(":", "").split()
    ax = plot_tree(credit_tree, node=int(node), max_leaves=100)
    assert ax.get_title("left") == f"C4.5 tree from node {node}: {n_leaves} leaves"


def test_a_tree_2400_deep():
    forest = sf.Forest(1, bagging=sf.NoBagging()).fit(np.arange(2400)[:, None], np.arange(2400) % 2)
    ax = plot_tree(forest, tree=0)
    assert_legible(ax)
    assert "abridged" in ax.get_title("left") and "of 2,400 leaves" in ax.get_title("left")


def test_hundreds_of_branches_with_awkward_names():
    categories = tuple(f"{AWKWARD}\n{number}" for number in range(300))
    X = sf.Table(np.arange(900)[:, None] // 3, [sf.Column(AWKWARD + "w" * 500, categories)])
    ax = plot_tree(sf.C45Tree().fit(X, np.where(X.values[:, 0] % 2, AWKWARD, "_")))
    assert_legible(ax)  # mathtext would raise on \nosuchcommand
    assert "289 other values" in words(ax)
    assert AWKWARD.replace("$", r"\$") + " (3.0)" in words(ax)


def test_a_lone_leaf_in_a_pipeline():
    pipeline = sf.make_pipeline(sf.RandomOverSampler(), sf.C45Tree()).fit([[0]] * 4, [0, 1, 0, 1])
    assert words(plot_tree(pipeline)) == ["0 (4.0/2.0)"]


def test_mistakes_are_named(credit_tree):
    for model, settings, message in [
        (sf.C45Tree(), {}, "not fitted"),
        (sf.SMOTE(), {}, "not a SMOTE"),
        (credit_tree, {"ax": 2}, "pass tree=2"),
        (credit_tree, {"tree": 2}, "single tree"),
        (credit_tree, {"node": 10**6}, "node must be"),
        (credit_tree, {"max_leaves": 1}, "max_leaves must be"),
    ]:
        with pytest.raises(sf.InputError, match=message):
            plot_tree(model, **settings)
