"""Does the selection remove redundant columns?

Nobody knows which real columns are redundant, so known ones are planted: exact copies, and shuffled
copies, which keep a column's values and lose its link to the class.
"""

import numpy as np

from scratchforest.core.table import Table
from scratchforest.core.texttable import TextTable
from scratchforest.experiments.comparison import Comparison
from scratchforest.experiments.document import Block
from scratchforest.experiments.papers.claims import Claim, judged
from scratchforest.experiments.papers.study import Bench
from scratchforest.experiments.problems import Problem
from scratchforest.experiments.tables import percent
from scratchforest.sampling import HybridSampler
from scratchforest.selection import TieredFeatures

PLANTED = 5  # columns of each kind
EXPLANATION = (
    f"For the shares dropped, {PLANTED} real columns were planted again as exact copies, and as shuffled "
    "copies that say nothing of the class. The claims on selection are judged by how much more often a "
    "planted column is dropped than a real one."
)


def trial(bench: Bench, main: Comparison) -> tuple[list[Claim], list[Block]]:
    """The claims, and the table of columns before and after selection."""
    problems = {name: main.on(name)[0].problem for name in bench.names}
    dropped = {name: _dropped_shares(problem, bench.seed) for name, problem in problems.items()}
    claims = []
    for kind, word in enumerate(["irrelevant", "duplicate"], start=1):
        # A selection that knew nothing would drop planted and real columns alike.
        excess = {name: (shares[kind] - shares[0], problems[name]) for name, shares in dropped.items()}
        claims.append(Claim(f"Selection removes {word} columns", judged(excess)))
    rows = [
        [name, problems[name].data.X.shape[1]]
        + [main.mean("columns_kept", model, name) for model in ("r_rf", "hf_rf")]
        + [percent(share) for share in shares.mean(axis=1)]
        for name, shares in dropped.items()
    ]
    header = ["data set", "columns", "r_rf keeps", "hf_rf keeps"]
    header += [f"% {kind} dropped" for kind in ("real", "shuffled", "copies")]
    return claims, [TextTable(header, rows, "Columns before and after selection", digits=1), EXPLANATION]


def _dropped_shares(problem: Problem, seed: int) -> np.ndarray:
    """(3, n_splits) the share of the real, shuffled and copied columns that HF_RF's selection drops."""
    shares, n_real = [], problem.data.X.shape[1]
    for split in problem.splits:
        rng = np.random.default_rng([seed, split.repeat, split.fold])
        train = problem.data.take(split.train(len(problem.labels)))
        X, y = HybridSampler(random_state=rng).fit_resample(_planted(train.X, rng), train.y)
        is_dropped = TieredFeatures(random_state=rng).fit(X, y).tier_ < 0
        shuffled, copies = np.split(is_dropped[n_real:], 2)
        shares.append([is_dropped[:n_real].mean(), shuffled.mean(), copies.mean()])
    return np.transpose(shares)


def _planted(X: Table, rng: np.random.Generator) -> Table:
    """`X`, then shuffled copies of a few of its columns, then exact copies of the same ones."""
    chosen = X[:, rng.permutation(X.shape[1])[:PLANTED]]
    values = np.hstack([X.values, rng.permuted(chosen.values, axis=0), chosen.values])
    planted = [
        one._replace(name=f"{one.name} ({kind})") for kind in ("shuffled", "copy") for one in chosen.columns
    ]
    return Table(values, [*X.columns, *planted])
