import csv
import json
from pathlib import Path

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.cli import main

FIT = ["fit", "train.csv", "--out", "m.npz"]
FEW = ["--set", "n_estimators=20"]


@pytest.fixture(autouse=True)
def train(tmp_path, monkeypatch):
    """A file sorted by class, whose row number would predict it perfectly. Its rare class is a formula."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    rows = [
        f"{i},{rng.normal(i < 15):.3f},{rng.choice(['a', 'b'])},{'=late' if i < 15 else 'ok'}"
        for i in range(60)
    ]
    Path("train.csv").write_text("\n".join(["row,x,city,y", *rows]), encoding="utf-8")


@pytest.mark.parametrize("name", ["recommended", "c45", "hf_rf"])
def test_predict_gives_what_the_model_gives_in_python(name):
    assert main([*FIT, "--model", name, *FEW * (name != "c45")]) == 0
    assert main(["predict", "m.npz", "train.csv", "--keep", "row", "--out", "p.csv"]) == 0
    model, data = sf.load("m.npz"), sf.read_table("train.csv")
    header, *rows = csv.reader(Path("p.csv").read_text(encoding="utf-8").splitlines())
    assert (header, model.feature_names_in_.tolist()) == (
        ["row", "prediction", "p(=late)", "p(ok)"],
        ["x", "city"],
    )
    assert [row[0] for row in rows] == [str(i) for i in range(60)]
    assert [row[1] for row in rows] == [label.replace("=", "'=") for label in model.predict(data.X)]
    assert [[float(cell) for cell in row[2:]] for row in rows] == model.predict_proba(data.X).tolist()


def test_the_scores_are_those_out_of_bag(capsys):
    main([*FIT, *FEW, "--format", "json"])
    (scores,) = json.loads(capsys.readouterr().out)
    data = sf.read_table("train.csv")
    model = sf.recommended(n_estimators=20, random_state=0).fit(data.X, data.y)
    assert scores["accuracy"] == pytest.approx(model.oob_score_)
    assert scores["accuracy"] < 0.95


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--model", "c45"], "single tree"),
        (["--model", "hsrf", *FEW], "HybridSampler"),
        (["--groups", "city", *FEW], "group"),
    ],
)
def test_where_no_score_is_honest_it_says_why(options, reason, capsys):
    assert main([*FIT, *options]) == 0
    out, err = capsys.readouterr()
    assert out == ""
    assert reason in err.partition("There are no out-of-bag scores")[2]


@pytest.mark.parametrize(
    ("text", "objective"),
    [("G-mean", "gmean"), ("recall=0.9", ("recall", 0.9)), ("[[0,9],[1,0]]", [[0, 9], [1, 0]])],
)
def test_the_objective_sets_the_threshold(text, objective):
    main([*FIT, *FEW, "--objective", text])
    model = sf.load("m.npz")
    assert model.decision_.threshold_ == model.threshold_for(objective) != model.threshold_for("f1")


@pytest.mark.parametrize(
    "options", [["--objective", "recall"], ["--objective", "f1", "--model", "c45"], ["--target", "x"]]
)
def test_a_refused_fit_leaves_an_older_model_alone(options):
    Path("m.npz").write_text("older", encoding="utf-8")
    assert main([*FIT, *options]) == 2
    assert Path("m.npz").read_text(encoding="utf-8") == "older"


def test_no_input_is_overwritten():
    main([*FIT, *FEW])
    Path("t.data").write_text("1,a\n2,b\n", encoding="utf-8")
    Path("t.names").write_text("a, b.\nx: continuous.\n", encoding="utf-8")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(["fit", "train.csv", "--out", "./train.csv"]) == 2
    assert main(["fit", "t.data", "--out", "t.names"]) == 2
    assert main(["predict", "m.npz", "train.csv", "--out", "m.npz"]) == 2
    assert main(["predict", "m.npz", "train.csv", "--out", str(Path("train.csv").resolve())]) == 2
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_kept_column_does_not_take_the_predictions_name(capsys):
    main([*FIT, *FEW])
    Path("new.csv").write_text("city,prediction,x\na,@old,0.5\n", encoding="utf-8")
    capsys.readouterr()
    main(["predict", "m.npz", "new.csv", "--keep", "prediction"])
    (row,) = csv.DictReader(capsys.readouterr().out.splitlines())
    assert row["prediction"] in ("ok", "'=late")
    assert list(row.values())[0] == "'@old"


def test_a_bundled_set_can_be_predicted(capsys):
    main(["fit", "weather", "--model", "c45", "--out", "m.npz"])
    main(["predict", "m.npz", "weather", "--keep", "play,outlook", "--format", "json"])
    rows = json.loads(capsys.readouterr().out)
    assert len(rows) == 14
    assert all(row["prediction"] == row["play"] for row in rows)  # Quinlan's tree fits every row


def test_a_table_and_a_model_never_replace_each_other():
    Path("test.csv").write_text("rows", encoding="utf-8")
    Path("other.npz").write_text("model", encoding="utf-8")
    assert main(["fit", "train.csv", "--out", "test.csv"]) == 2
    assert main([*FIT, *FEW]) == 0
    assert main(["predict", "m.npz", "train.csv", "--out", "other.npz"]) == 2
    assert (Path("test.csv").read_text(encoding="utf-8"), Path("other.npz").read_text(encoding="utf-8")) == (
        "rows",
        "model",
    )


def test_the_name_of_the_output_gives_its_format():
    main([*FIT, *FEW])
    assert main(["predict", "m.npz", "train.csv", "--out", "p.json"]) == 0
    assert len(json.loads(Path("p.json").read_text(encoding="utf-8"))) == 60
