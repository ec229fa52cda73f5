"""How every benchmark measures: the contenders take turns, and the best of three CPU times counts."""

import math
import time
import tracemalloc
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any


@dataclass
class Row:
    """One measured line. A benchmark module offers `run(size, shared)`, which yields these."""

    work: str  # the row of the targets table
    case: str  # the input, with its shape
    ours: float  # seconds
    peer: str = ""
    theirs: float = math.nan  # seconds
    quality: str = ""  # AUC or agreement, to show that both sides did the same work
    peak_mb: float = math.nan

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


def race(
    *contenders: Callable[[], Any], rounds: int = 3, clock: Callable[[], float] = time.process_time
) -> tuple[list[float], list[Any]]:
    """Each contender's best time and its last result."""
    best, results = [math.inf] * len(contenders), [None] * len(contenders)
    for _ in range(rounds):
        for position, contender in enumerate(contenders):
            start = clock()
            results[position] = contender()
            best[position] = min(best[position], clock() - start)
    return best, results


def peak_mb(work: Callable[[], Any]) -> float:
    """The most memory that `work` holds at once, its result included."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


def geometric_mean(values: Iterable[float]) -> float:
    logs = [math.log(value) for value in values]
    return math.exp(sum(logs) / len(logs))
