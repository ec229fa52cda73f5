"""Files from earlier releases open whole, and the format does not drift unnoticed."""

import json

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.ensemble.model_files.archive import VERSION
from scripts.make_model_fixtures import FIXTURES, fitted_models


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


@pytest.mark.parametrize(
    "path", sorted(FIXTURES.glob("*/*.npz")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_a_stored_model_predicts_as_it_did(path):
    model, expected = sf.load(path), json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    assert model.predict(expected["rows"]).tolist() == expected["labels"]
    # Not to the bit, since exp and log differ in their last place from one processor to another.
    np.testing.assert_allclose(model.predict_proba(expected["rows"]), expected["proba"], rtol=1e-12)


def test_the_format_changes_only_with_its_version(tmp_path):
    for name, (model, _) in fitted_models().items():
        sf.save(model, tmp_path / "model.npz")
        drift = layout_of(tmp_path / "model.npz") ^ layout_of(FIXTURES / f"v{VERSION}" / f"{name}.npz")
        assert not drift, "Stored attributes changed: see 'Changing the format' in docs/model-files.md."
