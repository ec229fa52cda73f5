import json

import pytest

from scratchforest.cli import main
from scratchforest.cli.audit import OTHERS


def run(capsys, line, *more):
    status = main([*line.split(), *map(str, more)])
    return status, *capsys.readouterr()


def test_audit_prints_the_worksheet_and_checks_it(capsys):
    status, out, err = run(capsys, "audit weather --model c45")
    assert status == 0
    assert "= 0.940" in out
    assert "Checked:" in err


@pytest.mark.parametrize("name", list(OTHERS))
def test_audit_takes_samplers_and_selectors(capsys, name):
    status, out, err = run(capsys, f"audit new_thyroid --model {name}")
    assert (status, "Checked:" in err) == (0, True)
    assert out.count("\n") > 5


def test_audit_goes_deeper_and_gives_its_values(capsys):
    status, out, _ = run(capsys, "audit new_thyroid --model rf --set n_estimators=4 --tree 3 --node 1")
    assert (status, "Tree 3, node 1" in out) == (0, True)
    values = {one["name"]: one["value"] for one in json.loads(run(capsys, "audit weather --format json")[1])}
    assert values["ratio of outlook"] == pytest.approx(0.156, abs=5e-4)


def test_a_lab_is_written_in_the_format_of_its_name(capsys, tmp_path):
    assert run(capsys, "audit weather --no-answers --out", tmp_path / "lab.html")[:2] == (0, "")
    page = (tmp_path / "lab.html").read_text(encoding="utf-8")
    assert "<math>" in page
    assert "0.940" not in page


def test_a_mismatch_is_exit_status_1(capsys, monkeypatch):
    monkeypatch.setattr("scratchforest.ensemble.voting.macro_auc", lambda labels, proba: 0.75)
    status, _, err = run(capsys, "audit weather --model weighted_cost_rf --set n_estimators=3")
    assert (status, "tree_scores_" in err) == (1, True)


def test_fit_then_explain(capsys, tmp_path):
    model, rows = tmp_path / "model.npz", tmp_path / "rows.csv"
    rows.write_text(
        "windy,outlook,temperature,humidity\ntrue,rainy,hot,high\nfalse,overcast,cool,normal\n",
        encoding="utf-8",
    )
    assert run(capsys, "fit weather --model rf --out", model)[0] == 0
    status, out, _ = run(capsys, "explain --row 1", model, rows)
    assert status == 0
    assert "outlook = overcast, temperature = cool" in out
    assert "The prediction is class yes" in out
    assert run(capsys, "explain --row 2", model, rows)[0] == 2
    assert "would be lost" in run(capsys, "explain --out", rows, model, rows)[2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--model smot", '"smote"'),
        ("--node 99", "from 0 to 7"),
        ("--format csv --no-answers", "only the answers"),
        ("--model smote --tree 1", "tree"),
    ],
)
def test_a_mistake_is_exit_status_2(capsys, line, message):
    status, out, err = run(capsys, f"audit weather {line}")
    assert (status, out) == (2, "")
    assert message in err
