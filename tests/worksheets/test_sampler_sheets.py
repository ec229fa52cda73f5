"""The worksheets of the samplers and of k-means."""

import copy

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.sampling import borderline, cleaning, lloyd, smote
from scratchforest.worksheets import AuditError
from tests.sampling.tables import SAMPLERS, gaussians, seeded, table_of
from tests.worksheets.as_printed import assert_sound

pytestmark = pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")

KINDS = ["numeric", "nominal", "multi-class"]  # the last has numbers, categories and gaps
SIX = np.array([[0, 0], [2, 0], [1, 3], [8, 7], [10, 7], [9, 10]])
LINE = np.array([[0, 1, 10, 11.5, 31, 12.5, 14.5, 20, 29.5, 32, 34, 40, 41]]).T
LINE_LABELS = np.array([1] * 5 + [0] * 8)
VARIANTS = [
    sf.SMOTE(0.7, 0, scale=False),
    sf.BorderlineSMOTE(random_state=0, kind="borderline-2"),
    sf.KMeansSMOTE(random_state=0, cluster_balance_threshold=0.1),
    sf.ClusterSMOTE(random_state=0, init="k-means++", max_iter=1),
    sf.EditedNearestNeighbours("all", kind_sel="mode"),
    sf.RandomUnderSampler(0.5, 0, replacement=True),
    sf.HybridSampler(0.25, sf.ADASYN(), random_state=0),
    sf.HybridSampler(1, random_state=0),
]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("sampler", [*map(seeded, SAMPLERS), *VARIANTS], ids=repr)
def test_every_sampler_has_a_sound_worksheet(sampler, kind):
    X, y = table_of(kind)
    assert_sound(sf.audit(sf.clone(sampler).fit(X, y), X, y), at_least=0, most_lines=100)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("settings", [{}, {"init": "random", "scale": True}, {"max_iter": 2}])
def test_kmeans_has_a_sound_worksheet(settings, kind):
    X, _ = table_of(kind)
    model = sf.KMeans(3, random_state=0, **settings).fit(X)
    assert_sound(sf.audit(model, X), at_least=4, most_lines=100)
    assert_sound(sf.audit(model, X, row=77, iteration=2), at_least=4, most_lines=100)


def test_kmeans_numbers_by_hand():
    model = sf.KMeans(2, init=SIX[:2]).fit(SIX)
    values = sf.audit(model, SIX, row=1, iteration=2).values()
    # (2, 0) to (1/2, 3/2): 9/4 + 9/4. To (29/4, 6): 441/16 + 36. Then x0 becomes (0 + 2 + 1) / 3.
    assert [values[f"squared distance: centre {i}"] for i in (0, 1)] == [4.5, 441 / 16 + 36]
    assert (values["cluster"], values["x0 of the centre"], values["inertia"]) == (0, 1, 16)
    assert [values[f"rows moved of pass {i}"] for i in (1, 2, 3)] == [6, 1, 0]


def test_hybrid_numbers_by_hand():
    X, y = gaussians(10, 3)
    values = sf.audit(sf.HybridSampler().fit(X, y), X, y).values()
    assert [values[name] for name in ("gap", "rows removed", "rows added", "rows after of 1")] == [7, 4, 3, 6]


def test_danger_quota_and_cleaning_by_hand():
    def audited(sampler, row):
        return sf.audit(sampler.fit(LINE, LINE_LABELS), LINE, LINE_LABELS, row=row)

    # 31 has only rivals around it: 32, 29.5 and 34. Of 15 new rows it is due 15 * 3 / 7.
    noise = audited(sf.BorderlineSMOTE(m_neighbors=3), 4)
    assert (noise.values()["rivals"], noise.values()["in danger"]) == (3, 0)
    assert "2 safe, 2 in danger and 1 noise" in str(noise)
    assert audited(sf.ADASYN({1: 20}, n_neighbors=3), 4).values()["fair share"] == pytest.approx(45 / 7)
    assert "It is removed" in str(audited(sf.TomekLinks(), 9))
    assert "Its class is not cleaned" in str(audited(sf.TomekLinks(), 4))
    assert audited(sf.EditedNearestNeighbours(kind_sel="mode"), 7).values()["outvoted"] == 0


@pytest.mark.parametrize("maker", [sf.SMOTE, sf.ClusterSMOTE, sf.HybridSampler, sf.SMOTEENN, sf.KMeansSMOTE])
def test_row_is_a_row_of_the_output(maker):
    X, y = gaussians(40, 12, shift=2)
    sampler = maker()
    rows, _ = sampler.fit_resample(X, y)
    values = sf.audit(sampler, X, y, row=len(rows) - 2).values()
    assert [values["new row: x0"], values["new row: x1"]] == rows[-2].tolist()
    assert f"It is row {sampler.origin_.source[5]} of the input" in str(sf.audit(sampler, X, y, row=5))
    with pytest.raises(sf.InputError, match=f"from 0 to {len(rows) - 1}"):
        sf.audit(sampler, X, y, row=len(rows))


def test_a_row_that_cleaning_removed_can_be_followed():
    X, y = gaussians(40, 12)
    sampler = sf.SMOTEENN(random_state=0).fit(X, y)
    assert "It is removed" in str(sf.audit(sampler, X, y, removed=sampler.cleaner_.removed_[-1]))
    with pytest.raises(sf.InputError, match="as one of"):
        sf.audit(sampler, X, y, removed=sampler.cleaner_.origin_.source[0])


def test_the_kmeans_inside_a_sampler_is_audited_on_its_own_rows():
    X, y = gaussians(40, 12)
    assert sf.audit(sf.ClusterSMOTE().fit(X, y).kmeans_[1], X[y == 1]).check() > 0


def stored_arrays(thing):
    """Every numeric array that a fit kept, however deep."""
    if isinstance(thing, sf.Estimator):
        thing = [value for name, value in vars(thing).items() if name.endswith("_") and name != "classes_"]
    if isinstance(thing, list | tuple | dict):
        for part in thing.values() if isinstance(thing, dict) else thing:
            yield from stored_arrays(part)
    elif isinstance(thing, np.ndarray) and thing.dtype.kind in "if" and thing.size:
        yield thing


@pytest.mark.parametrize("maker", [*SAMPLERS, sf.KMeans])
def test_any_corrupted_array_is_caught(maker):
    X, y = gaussians(20, 8, shift=1)
    fitted = seeded(maker).fit(X, y)
    for position in range(len(list(stored_arrays(fitted)))):
        damaged = copy.deepcopy(fitted)
        list(stored_arrays(damaged))[position].flat[-1] += 1
        with pytest.raises(AuditError):
            sf.audit(damaged, X, y).check()


@pytest.mark.parametrize(
    ("module", "maker"),
    [(smote, sf.SMOTE), (borderline, sf.ADASYN), (cleaning, sf.TomekLinks), (cleaning, sf.SMOTEENN)],
)
def test_a_faulty_search_is_caught_although_a_second_fit_repeats_it(module, maker, monkeypatch):
    search = module.nearest_neighbours
    monkeypatch.setattr(module, "nearest_neighbours", lambda X, k, *rows: search(X, k + 1, *rows)[:, 1:])
    X, y = gaussians(60, 20, shift=1)
    with pytest.raises(AuditError):
        sf.audit(seeded(maker).fit(X, y), X, y).check()


@pytest.mark.parametrize("maker", [sf.KMeans, sf.HybridSampler, sf.KMeansSMOTE])
def test_a_faulty_mean_is_caught_although_a_second_fit_repeats_it(maker, monkeypatch):
    monkeypatch.setattr(lloyd, "cluster_mean", lambda S, n: S / (n + 1))
    X, y = gaussians(60, 20, shift=1)
    with pytest.raises(AuditError, match="centres of pass 1"):
        sf.audit(seeded(maker).fit(X, y), X, y).check()


@pytest.mark.parametrize("maker", [*SAMPLERS, sf.KMeans])
def test_awkward_tables_pass_their_check(maker):
    X, y = gaussians(20, 6, d=3)
    gaps = X.copy()
    gaps[[0, *range(20, 25)]] = gaps[:, 1] = np.nan
    tables = [(X[:21], y[:21]), (X[18:22], y[18:22]), (0 * X, y), (gaps, y), (X * 7e307, y), (X * 1e-300, y)]
    for rows, labels in tables:
        for settings in [{"scale": True}, {"scale": False}] if hasattr(maker(), "scale") else [{}]:
            sheet = sf.audit(seeded(maker, **settings).fit(rows, labels), rows, labels)
            assert sheet.check() > 0 and "nan" not in str(sheet)
