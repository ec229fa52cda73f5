import json

import pytest

import scratchforest as sf
from scratchforest.cli import main
from scratchforest.ensemble.recipes import MODELS
from scratchforest.experiments.papers import reproduction
from scratchforest.experiments.trials import METRICS
from scratchforest.report import folder


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(folder, "_save", lambda *_: b"")  # the pictures are slow, and tested elsewhere
    rows = [f"{i}.25,{i * 7 % 5},{'yes' if i >= 20 else 'no'}" for i in range(30)]
    (tmp_path / "results.csv").write_text(
        "\n".join(["size,other,class", *rows[::-2], *rows[::2]]), encoding="utf-8"
    )
    return lambda line: (main(line.split()), *capsys.readouterr())


def test_with_no_arguments_every_model_meets_page_blocks(run):
    status, out, err = run("compare --set n_estimators=2 --folds 2")
    assert status == 0 and out.startswith("page_blocks") and "5,472 rows" in err
    assert [line.split()[0] for line in out.splitlines()[3 : 3 + len(MODELS)]] == list(MODELS)


@pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")
def test_the_json_has_the_numbers_that_python_gives(run):
    _, out, _ = run(
        "compare glass haberman --models c45,HF-RF --set n_estimators=3 --repeats 2 --seed 5 --format json"
    )
    expected = sf.compare(
        {"c45": "c45", "hf_rf": sf.hf_rf(3)}, ["glass", "haberman"], repeats=2, random_state=5
    )
    keys = ["dataset", "model", *METRICS]
    assert [[one[key] for key in keys] for one in json.loads(out)] == [
        [one[key] for key in keys] for one in expected.records()
    ]


def test_a_hold_out_file(run, tmp_path):
    (tmp_path / "test.csv").write_text(
        "size;other;class\n2,5;1;No\n25,5;1;Yes\n3,5;1;Yes\n", encoding="utf-8"
    )
    _, out, _ = run("compare results.csv --test test.csv --models c45 --format json")
    (record,) = json.loads(out)
    assert (record["dataset"], record["positive"], record["recall"]) == ("results", "yes", 0.5)


def test_out_writes_a_report_and_a_second_run_resumes(run, tmp_path):
    _, first, _ = run("compare results.csv --models c45 --out report")
    status, second, err = run("compare results.csv --models c45 --out report")
    assert status == 0 and first == second and "5 of the 5 fits were kept" in err
    settings = json.loads((tmp_path / "report/settings.json").read_text(encoding="utf-8"))
    assert settings["arguments"]["data"] == ["results.csv"]


def test_a_failing_model_gives_status_one_and_the_other_results(run):
    status, out, err = run("compare results.csv --models c45,rf --set n_estimators=0 --format json")
    assert status == 1 and "rf failed on results: n_estimators" in err
    assert [one["auc"] is None for one in json.loads(out)] == [False, True]


def test_reproduce_without_debrecen_runs_the_rest_and_says_how_to_get_it(run, monkeypatch, tmp_path):
    monkeypatch.setattr(reproduction, "BUNDLED", ("new_thyroid",))
    status, out, err = run("reproduce ren --set n_estimators=2 --folds 2 --jobs 1 --out papers")
    assert status == 0 and "--download" in err and "C4.5 overfits" in out and "HF_RF" not in out
    folds = (tmp_path / "papers/folds.csv").read_text(encoding="utf-8")
    assert folds.startswith("paper,experiment,dataset,model,repeat,fold")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("compare results.csv --out .", "is an input"),
        ("compare glass --out .", "not from an earlier one"),
        ("compare glass --out results.csv", "is a file"),
        ("compare results.csv --folds 11", "Use at most 10 folds"),
        ("compare glass --models hfr", "Did you mean"),
        ("compare glass --models ,", "no models"),
        ("compare glass --metrics acc", "no metric"),
        ("compare glass --jobs 0", "n_jobs"),
        ("compare glass --test results.csv --folds 3", "takes the place of folds"),
        ("compare glass --models rf --set n_estimators=0", "n_estimators"),
        ("reproduce wang", "Did you mean"),
        ("reproduce --data-dir absent", "not a folder"),
    ],
)
def test_a_mistake_is_one_message_and_status_two(run, tmp_path, line, cause):
    status, out, err = run(line)
    assert (status, out) == (2, "") and cause in err.splitlines()[-1]
    assert [path.name for path in tmp_path.iterdir()] == ["results.csv"]
