"""Feed damaged copies of good files to a reader, which must give a result or an `InputError`, and soon."""

import tempfile
import time
import tracemalloc
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np

from scratchforest import InputError, ScratchforestWarning

PIECES = [
    *(bytes([byte]) for byte in b",;\t |\"'\n\r{}[]%@#?\\.:-e09\0\xff"),
    *b"NA inf 1e999 1e308 99999999999999999999 1,5 1.234 (1) 5% Total 2024-13-45 @data @attribute".split(),
    *(text.encode() for text in ["\ufeff", "²", "１２", "٣", "é", "\u2028", "\n\n", "{99999999 1}"]),
]


def mutate(content: bytes, rng: np.random.Generator) -> bytes:
    """`content` after a few slips: a cut, a changed byte, a lost or repeated stretch, or a stray piece."""
    for _ in range(rng.integers(1, 5)):
        # Half of the slips fall near the start, where a format keeps its declarations.
        start = int(rng.integers(0, 1 + min(len(content), rng.choice([150, len(content)]))))
        stop = start + int(rng.geometric(0.15))
        piece = PIECES[rng.integers(len(PIECES))]
        before, inside, after = content[:start], content[start:stop], content[stop:]
        content = [
            before,
            before + after,
            before + rng.bytes(1) + content[start + 1 :],
            before + inside * int(rng.choice([2, 50, 2_000])) + after,
            before + piece + after,
            before + piece + inside + after,
            before + piece * int(rng.choice([3, 5_000])) + inside + after,
            content.replace(inside[:1], piece) if inside and len(content) < 50_000 else content,
        ][rng.integers(8)]
    return content


def fuzz(
    samples: dict[str, bytes],
    call: Callable[[Path], object],
    rounds: int,
    seed: int = 0,
    mutate: Callable[[bytes, np.random.Generator], bytes] = mutate,
    seconds: float = 5.0,
    megabytes: float = 200.0,
) -> list[str]:
    """A line for each round in which `call` crashed, or passed the cap on CPU time or on memory.

    The `samples` (file name to content) lie in one folder. Each round damages one, and gives `call` its path.
    Round r draws from `default_rng([seed, r])`, so a failure can be repeated alone.
    """
    failures = []
    with tempfile.TemporaryDirectory() as folder:
        for name, content in samples.items():
            (Path(folder) / name).write_bytes(content)
        for number in range(rounds):
            name = list(samples)[number % len(samples)]
            path = Path(folder) / name
            path.write_bytes(mutate(samples[name], np.random.default_rng([seed, number])))
            if fault := _try(call, path, seconds, megabytes):
                failures.append(f"{name}, seed {seed}, round {number}: {fault}")
            path.write_bytes(samples[name])
    return failures


def _try(call: Callable[[Path], object], path: Path, seconds: float, megabytes: float) -> str | None:
    start = time.process_time()
    tracemalloc.start()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            warnings.simplefilter("ignore", ScratchforestWarning)
            call(path)
    except InputError:
        pass
    except Exception as error:
        return repr(error)[:200]
    finally:
        peak, spent = tracemalloc.get_traced_memory()[1] / 1e6, time.process_time() - start
        tracemalloc.stop()
    return f"took {spent:.1f} s and {peak:.0f} MB" if spent > seconds or peak > megabytes else None
