"""Tables full of equal distances, and their neighbours and ReliefF weights in exact arithmetic.

Nothing here uses the package. In a row, None is a gap, text is a category and a number is a `Fraction`.
"""

from fractions import Fraction

import numpy as np

# The first value and the step of a column: counts, ratings, tenths, temperatures, years, prices, latitudes.
LADDERS = ["0 1", "1 1", "0 0.1", "36.5 0.1", "1990 5", "1234.56 0.01", "48.85 0.03", "-3 0.7"]


def tied_table(seed):
    """Rows of a few few-valued columns, the same rows in floats, and their labels."""
    rng = np.random.default_rng(seed)
    n_rows, gaps, columns = int(rng.integers(12, 36)), rng.choice([0, 0, 0.15]), []
    for _ in range(rng.integers(1, 6)):
        first, step = map(Fraction, rng.choice(LADDERS).split())
        nominal = rng.random() < 0.3
        levels = [0, 1, *rng.integers(rng.choice([3, 4, 6, 7, 11]), size=n_rows - 2).tolist()]
        if not nominal and first == 0 and rng.random() < 0.3:
            levels[1] = 99_999
        cells = [f"v{level}" if nominal else first + step * level for level in levels]
        columns.append(cells[:2] + [None if rng.random() < gaps else cell for cell in cells[2:]])
    rows = [list(row) for row in zip(*columns, strict=True)]
    floats = [[float(cell) if isinstance(cell, Fraction) else cell for cell in row] for row in rows]
    return rows, floats, rng.permutation(np.arange(n_rows) % 5 % rng.integers(2, 4)).tolist()


def known_values(rows):
    return [{cell for cell in column if cell is not None} for column in zip(*rows, strict=True)]


def scaled(rows):
    ranges = [(min(known), max(known)) for known in known_values(rows)]
    return [
        [
            cell if cell is None or isinstance(cell, str) else Fraction(cell - low) / (high - low)
            for cell, (low, high) in zip(row, ranges, strict=True)
        ]
        for row in rows
    ]


def squared_distance(a, b):
    pairs = [(x, y) for x, y in zip(a, b, strict=True) if x is not None and y is not None]
    total = sum(x != y if isinstance(x, str) else (x - y) ** 2 for x, y in pairs)
    return total * Fraction(len(a), len(pairs)) if pairs else np.inf


def neighbours(rows):
    """For each row, all the others, nearest first. `sorted` leaves equals in row order."""
    return [
        sorted((j for j in range(len(rows)) if j != i), key=lambda j: squared_distance(row, rows[j]))
        for i, row in enumerate(rows)
    ]


def relieff_weights(rows, labels, k, probes):
    """ReliefF as the textbook states it."""
    known, rows = known_values(rows), scaled(rows)

    def diff(j, a, b):
        z = [value for value in (rows[a][j], rows[b][j]) if value is not None]
        if isinstance(min(known[j]), str):
            return int(z[0] != z[1]) if len(z) == 2 else 1 - Fraction(1, len(known[j]))
        return abs(z[0] - z[1]) if len(z) == 2 else max(z[0], 1 - z[0]) if z else 1

    columns, total = range(len(known)), [0] * len(known)
    for probe in probes:
        for label in set(labels):
            others = [row for row in range(len(rows)) if labels[row] == label and row != probe]
            near = sorted(others, key=lambda row: sum(diff(j, probe, row) for j in columns))[:k]
            share = Fraction(labels.count(label), len(rows) - labels.count(labels[probe]))
            for j in columns:
                mean = Fraction(sum(diff(j, probe, row) for row in near), max(1, len(near)))
                total[j] += -mean if label == labels[probe] else share * mean
    return [float(one / len(probes)) for one in total]
