"""`C45Tree` with pruning beside WEKA's J48 in a warm JVM.

Set WEKA_LIB to a folder with weka.jar and mtj.jar, such as weka/lib in the python-weka-wrapper3 package.
Without it, or without Java, only our times are given.
"""

import math
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from inputs import Case, bundled, synthetic
from timing import Row, peak_mb, race

import scratchforest as sf


def write_arff(case: Case, path: Path) -> None:
    classes, labels = np.unique(case.y, return_inverse=True)
    widths = [*case.X.n_categories, len(classes)]
    kinds = ["{" + ",".join(map(str, range(n))) + "}" if n else "numeric" for n in widths]
    header = "\n".join(["@relation r", *(f"@attribute a{j} {kind}" for j, kind in enumerate(kinds)), "@data"])
    np.savetxt(path, np.column_stack([case.X.values, labels]), "%.17g", ",", header=header, comments="")
    path.write_text(path.read_text().replace("nan", "?"))


def time_j48(cases: list[Case]) -> list[tuple[float, float]]:
    """Each case's seconds and tree size."""
    if not (os.environ.get("WEKA_LIB") and shutil.which("java")):
        return [(math.nan, math.nan)] * len(cases)
    jars = os.pathsep.join(str(Path(os.environ["WEKA_LIB"]) / name) for name in ("weka.jar", "mtj.jar"))
    java = ["java", "--add-opens", "java.base/java.lang=ALL-UNNAMED", "-XX:+UseSerialGC", "-cp", jars]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{number}.arff" for number in range(len(cases))]
        for case, path in zip(cases, paths, strict=True):
            write_arff(case, path)
        printed = subprocess.check_output(
            [*java, Path(__file__).with_name("J48Time.java"), *paths], text=True
        )
    return [tuple(map(float, line.split())) for line in printed.splitlines()]


def run(size: str, shared: Path | None = None) -> Iterator[Row]:
    if size == "small":
        cases = [
            bundled("page_blocks", True),
            bundled("satellite", True),
            *map(bundled, ["musk2", "hypothyroid"]),
        ]
        cases += [
            bundled("german_credit"),
            bundled("new_thyroid"),
            synthetic(5_000, 20, nominal=0.5, gaps=0.05),
        ]
    else:
        cases = [
            synthetic(50_000, 20),
            synthetic(20_000, 16, 26),
            synthetic(50_000, 20, nominal=0.5, gaps=0.05),
        ]
    for case, (seconds, n_nodes) in zip(cases, time_j48(cases), strict=True):
        fit = partial(sf.C45Tree(min_gap=1e-5).fit, case.X, case.y)
        (ours,), (tree,) = race(fit)
        quality = f"{tree.n_nodes_:,} nodes to {n_nodes:,.0f}"
        yield Row("C45Tree fit with pruning", f"{case}", ours, "WEKA J48", seconds, quality, peak_mb(fit))
