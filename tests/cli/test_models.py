from argparse import Namespace

import pytest

import scratchforest as sf
from scratchforest.cli.models import build_models, parse_value


def build(names, *settings, data=None):
    return build_models(names, Namespace(seed=3, jobs=None, settings=settings), data)


def test_a_setting_goes_to_the_models_that_have_it():
    tree, plain, hybrid = build(
        ["C4.5", "rf", "HF-RF"], "n_estimators=7", "sampler__alpha=0.3", "prune=false"
    ).values()
    assert (tree.prune, plain.n_estimators, plain.sampler, hybrid.sampler.alpha) == (False, 7, None, 0.3)
    assert plain.random_state == 3


def test_a_part_can_be_put_in_and_then_changed_without_being_shared():
    one, other = build(["rf", "hsrf"], "sampler__k_neighbors=2", "sampler=smote").values()
    assert repr(one.sampler) == repr(other.sampler) == "SMOTE(k_neighbors=2)"
    assert one.sampler is not other.sampler


def test_the_data_gives_its_positive_class_and_order():
    tree, forest = build(["c45", "rf"], data=sf.load_dataset("weather").with_positive("yes")).values()
    assert (tree.class_order, forest.positive) == (("yes", "no"), "yes")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("(recall, 0.9)", ("recall", 0.9)),
        ("None", None),
        ("k-means++", "k-means++"),
        ("os.getcwd()", "os.getcwd()"),
    ],
)
def test_values_are_parsed_and_never_run(text, value):
    assert parse_value(text) == value


@pytest.mark.parametrize(
    ("name", "setting", "message"),
    [
        ("hf", "max_depth=1", "no model"),
        ("rf", "max_dept=1", 'Did you mean "max_depth"'),
        ("rf", "sampler__alpha=1", "no rf setting"),
        ("rf", "max_depth", "NAME=VALUE"),
        ("rf", "sampler=SMOTE(k=1)", "k_neighbors"),
        ("rf", "sampler=print(1)", "no part"),
    ],
)
def test_mistakes_are_named(name, setting, message):
    with pytest.raises(sf.InputError, match=message):
        build([name], setting)
