"""Files from earlier releases open whole, and the format does not drift unnoticed."""

import json
import zlib

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.ensemble.model_files.archive import VERSION
from scripts.make_model_fixtures import FIXTURES, fitted_models, training_data


def names_in(node):
    """Each stored class with each of its fitted attributes or fields, anywhere in a JSON description."""
    if isinstance(node, list):
        return set().union(*map(names_in, node))
    if not isinstance(node, dict):
        return set()
    kind = node.get("estimator") or node.get("record")
    own = {f"{kind}.{name}" for name in node.get("fitted") or node.get("fields") or ()}
    return own | names_in(list(node.values()))


def layout_of(path):
    with np.load(path, allow_pickle=False) as file:
        return names_in(json.loads(file["json"].tobytes()))


def test_every_version_has_its_fixtures():
    assert {path.parent.name for path in FIXTURES.glob("*/*.npz")} == {f"v{n + 1}" for n in range(VERSION)}


every_file = pytest.mark.parametrize(
    "path", sorted(FIXTURES.glob("*/*.npz")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)


@every_file
def test_a_stored_model_predicts_as_it_did(path):
    model, expected = sf.load(path), json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    assert model.predict(expected["rows"]).tolist() == expected["labels"]
    # Not to the bit, since exp and log differ in their last place from one processor to another.
    np.testing.assert_allclose(model.predict_proba(expected["rows"]), expected["proba"], rtol=1e-12)


@every_file
@pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")
def test_a_stored_model_passes_its_audit(path):
    model = sf.load(path)
    data = training_data(len(model.classes_))
    assert sf.audit(model, data.X, data.y).check() > 0


@pytest.mark.parametrize(
    ("name", "n_trees", "checksum"), [("satellite", 100, 3009197311), ("hypothyroid", 40, 1220847084)]
)
def test_a_seed_grows_the_trees_that_it_grew_in_the_first_release(name, n_trees, checksum):
    # An audit regrows a stored forest from its seed. These are large enough to take batches and chunks.
    data = sf.load_dataset(name)
    tested = sf.rf(n_trees, random_state=0).fit(data.X, data.y).nodes_.feature
    assert zlib.crc32(tested.astype("<i4").tobytes()) == checksum


def test_the_format_changes_only_with_its_version(tmp_path):
    for name, (model, _) in fitted_models().items():
        sf.save(model, tmp_path / "model.npz")
        drift = layout_of(tmp_path / "model.npz") ^ layout_of(FIXTURES / f"v{VERSION}" / f"{name}.npz")
        assert not drift, "Stored attributes changed: see 'Changing the format' in docs/model-files.md."
