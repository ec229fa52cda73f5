import csv
import html
import json
import re
import shutil
import subprocess

import numpy as np
import pytest
from matplotlib.text import Text

import scratchforest as sf
from scratchforest import report
from scratchforest.core.escaping import escape_latex, escape_markdown
from scratchforest.report import contents, folder, style
from tests.experiments.helpers import Broken, FirstColumn, G

pytestmark = pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")

NAME = "<b>a_b & $c$ 50%"


@pytest.fixture(scope="module")
def awkward():
    """A model, a data set and a class that all have the awkward name."""
    X, y = G(30, 30, shift=2)
    labels = np.array([NAME, "=1+1", "c"])[np.where(np.arange(60) < 10, 2, y)]
    models = {NAME: sf.C45Tree(), "=rf": sf.rf(3), "broken": Broken()}
    return sf.compare(models, {NAME: (X, labels), "../other": (X, y)}, folds=2, metrics="auc")


@pytest.fixture(scope="module")
def written(awkward, tmp_path_factory):
    home = tmp_path_factory.mktemp("report")
    report.write_report(awkward, home)
    return home


@pytest.fixture
def by_hand():
    """From the top: positive, negative, a tie of a positive and a negative, negative, negative."""
    test = np.array([[0.9, 0.7, 0.4, 0.4, 0.2, 0.1]]).T, [1, 0, 1, 0, 0, 0]
    return sf.compare(FirstColumn(), G(20, 5, d=1), test=test)


def test_roc_by_hand(by_hand):
    # (0, 1/2) to (1/4, 1/2), then along the tie to (1/2, 1).
    x, y = report.plot_roc(by_hand, ax=style.offscreen_axes()).lines[-1].get_data()
    assert np.interp([0, 0.1, 0.375, 0.8], x, y) == pytest.approx([0, 0.5, 0.75, 1])


def test_precision_recall_by_hand(by_hand):
    # The first positive is found with no false alarm, and the second with two.
    x, y = report.plot_precision_recall(by_hand, ax=style.offscreen_axes()).lines[-1].get_data()
    assert np.interp([0, 0.5, 0.51, 1], x, y) == pytest.approx([1, 1, 0.5, 0.5])


def test_confusion_by_hand(by_hand):
    ax = report.plot_confusion(by_hand, "FirstColumn", ax=style.offscreen_axes())
    cells = {text.get_position(): text.get_text() for text in ax.texts}
    assert cells == {(0, 0): "3", (1, 0): "1", (0, 1): "1", (1, 1): "1"}


def test_line_plots_show_the_means(awkward):
    ax = report.plot_metric(awkward, "recall", style.offscreen_axes())
    expected = [100 * awkward.mean("recall", "=rf", name) for name in awkward.datasets]
    assert ax.lines[1].get_ydata() == pytest.approx(expected)


@pytest.mark.parametrize(("values", "x"), [([4, 1, 2], [1, 2, 4]), ([1, None], [0, 1])])
def test_a_sweep_is_drawn_against_its_values(values, x):
    swept = sf.sweep("c45", "new_thyroid", "max_depth", values, folds=2)
    (line,) = report.plot_sweep(swept, "auc", style.offscreen_axes()).lines
    assert line.get_xdata().tolist() == x
    assert line.get_ydata()[0] == pytest.approx(100 * swept.mean("auc", "max_depth=1"))


def test_a_plot_of_the_wrong_result_is_refused(by_hand, awkward):
    for plot in (report.plot_sweep, report.plot_critical_difference, report.plot_leak):
        with pytest.raises(sf.InputError):
            plot(by_hand, ax=style.offscreen_axes())
    with pytest.raises(sf.InputError, match="several data sets"):
        report.plot_roc(awkward)


def test_no_picture_typesets_the_users_names(awkward):
    for picture in contents.contents(awkward):
        if isinstance(picture, contents.Picture) and "other" not in picture.name:
            figure = (ax := style.offscreen_axes()).figure
            picture.draw(ax=ax)
            shown = [text._preprocess_math(text.get_text()) for text in figure.findobj(Text)]
            assert any(NAME in text for text, _ in shown) and not any(is_math for _, is_math in shown)


def test_the_folder_holds_everything_and_nothing_else(written, awkward):
    assert {path.name for path in written.iterdir()} == {*folder.FILES, "figures"}
    stems = {path.stem for path in (written / "figures").glob("*.png")}
    assert {
        "roc-other",
        "precision-recall-other",
        "confusion-other",
        "critical-difference-auc",
        "f1",
    } <= stems
    assert all((written / "figures" / f"{stem}.pdf").read_bytes().startswith(b"%PDF") for stem in stems)
    with (written / "folds.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 2 * 3 * 2 and rows[2]["model"] == "'=rf"
    assert [float(row["auc"]) for row in rows[:2]] == awkward.result(NAME, NAME).values("auc").tolist()
    settings = json.loads((written / "settings.json").read_text(encoding="utf-8"))
    assert (settings["seed"], settings["folds"], settings["versions"]["numpy"]) == (0, 2, np.__version__)
    assert settings["data"][NAME]["sha256"] != settings["data"]["../other"]["sha256"]


def test_the_page_needs_nothing_else_and_names_stay_text(written):
    page = (written / "report.html").read_text(encoding="utf-8")
    assert html.escape(NAME) in page and "<b>" not in page
    assert set(re.findall(r'(?:src|href)="(#|data:image/png|[^"]*)', page)) == {"#", "data:image/png"}
    for name, escape in [("tables.md", escape_markdown), ("tables.tex", escape_latex)]:
        text = (written / name).read_text(encoding="utf-8")
        assert escape(NAME) in text and NAME not in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_the_latex_compiles(written, tmp_path):
    shutil.copy(written / "tables.tex", tmp_path)
    done = subprocess.run(
        ["pdflatex", "-interaction=batchmode", "tables.tex"], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0


def test_only_an_earlier_report_is_ever_replaced(written, by_hand, tmp_path):
    folder.check_folder(written)
    with pytest.raises(sf.InputError, match="is an input"):
        report.write_report(by_hand, written, inputs=[written / "figures" / ".." / "results.csv"])
    for name in ("results.csv", "settings.json", "figures/auc.png", "figures"):
        home = tmp_path / name.replace("/", "-")
        (home / name).parent.mkdir(parents=True)
        (home / name).write_text("mine", encoding="utf-8")
        with pytest.raises(sf.InputError, match="not from an earlier one|is a file"):
            report.write_report(by_hand, home)
        assert [path.read_text(encoding="utf-8") for path in home.rglob("*") if path.is_file()] == ["mine"]
