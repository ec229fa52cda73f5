"""The five parts of the course's last chapter, as printed there, work in `Forest` and `compare`."""

import numpy as np
import pytest

import scratchforest as sf
from scripts import pages

CHAPTER = (pages.ROOT / "docs" / "course" / "10-your-own-part.md").read_text(encoding="utf-8")
BLOCKS = [code for code, *_ in pages.examples(CHAPTER) if "def " in code]
TABLES = {
    "numeric": sf.make_imbalanced(150, 4, separation=3, decimals=2, random_state=0),
    "mixed": sf.make_imbalanced(150, 5, separation=3, n_classes=3, n_nominal=2, missing=0.1, random_state=0),
}


@pytest.fixture(scope="module")
def parts():
    mine = {"__name__": __name__}
    exec("\n".join(BLOCKS), mine)
    return {
        "criterion": mine["root_criterion"],
        "sampler": mine["Jitter"](),
        "cost": mine["RootCost"](),
        "features": mine["RacingFeatures"](),
        "voting": mine["WorstClassVote"](),
    }


def test_each_takes_under_20_lines():
    assert [len(block.splitlines()) < 20 for block in BLOCKS] == [True] * 5


@pytest.mark.parametrize("data", TABLES.values(), ids=TABLES)
@pytest.mark.parametrize("slot", ["criterion", "sampler", "cost", "features", "voting"])
def test_each_changes_the_forest_and_is_audited(parts, slot, data):
    leaf = {"min_samples_leaf": 5, "random_state": 0}  # as with a cost, so that only the part differs
    plain, mine = sf.Forest(8, **leaf), sf.Forest(8, **leaf, **{slot: parts[slot]})
    proba = mine.fit(data.X, data.y).predict_proba(data.X)
    assert not np.allclose(proba, plain.fit(data.X, data.y).predict_proba(data.X))
    assert np.array_equal(proba, sf.clone(mine).fit(data.X, data.y).predict_proba(data.X))
    assert sf.audit(mine, data.X, data.y).check() > 0


@pytest.mark.parametrize("data", TABLES.values(), ids=TABLES)
def test_they_work_in_compare_alone_and_together(parts, data):
    models = {slot: sf.Forest(10, **{slot: part}) for slot, part in parts.items()}
    result = sf.compare(models | {"all": sf.Forest(10, **parts)}, data, folds=3)
    assert result.failures == []
    assert min(result.mean("auc", name) for name in result.models) > 0.85


def test_a_sampler_in_the_bags_keeps_the_oob_score(parts):
    data = TABLES["mixed"]
    forest = sf.Forest(10, bagging=sf.Bootstrap(sampler=parts["sampler"]), random_state=0)
    assert forest.fit(data.X, data.y).oob_score_ > 0.7
    assert not hasattr(sf.Forest(3, sampler=parts["sampler"]).fit(data.X, data.y), "oob_score_")
