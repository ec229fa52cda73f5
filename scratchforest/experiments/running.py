"""Run trials here, on worker processes or on any executor, and keep each one as it ends."""

import os
import sys
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import closing
from itertools import islice

from scratchforest.core.errors import InputError
from scratchforest.core.progress import progress_bar
from scratchforest.core.settings import flag, resolve_jobs
from scratchforest.experiments.kept import KeptFolds
from scratchforest.experiments.trials import Outcome, Trial, failure
from scratchforest.experiments.workers import CannotTravel, Workers

BYTES_IN_FLIGHT = 2**30  # an executor may copy the data once for every trial that it has been handed

Finished = Generator[tuple[Trial, Outcome], None, None]


def run_trials(
    trials: list[Trial],
    n_jobs: int | None = None,
    executor: Executor | None = None,
    cache: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
) -> dict[Trial, Outcome]:
    """Every trial's outcome, in whatever order they ended."""
    n_workers = resolve_jobs(n_jobs)
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(
            f"executor must be a concurrent.futures.Executor, not a {type(executor).__name__}. "
            "For Dask, pass client.get_executor()."
        )
    kept = None if cache is None else KeptFolds(cache)
    outcomes = {trial: found for trial in trials if kept and (found := kept.load(trial))}
    waiting = [trial for trial in trials if trial not in outcomes]
    with (
        progress_bar(_wants_bar(progress), len(trials), "fold", done=len(outcomes)) as advance,
        closing(_finished(waiting, n_workers, executor)) as finished,
    ):
        for trial, outcome in finished:
            outcomes[trial] = outcome
            if kept:
                kept.save(trial, outcome)
            advance(1, trial.problem.data.name)
    return outcomes


def _finished(trials: list[Trial], n_workers: int, executor: Executor | None) -> Finished:
    if executor is not None:
        largest = max((trial.problem.data.X.values.nbytes for trial in trials), default=1)
        yield from _through(executor, trials, max(n_workers, 8, BYTES_IN_FLIGHT // largest))
    elif n_workers > 1 and len(trials) > 1:
        with Workers(n_workers) as workers:
            yield from _through(workers, trials, len(trials))
    else:
        yield from ((trial, trial.run()) for trial in trials)


def _through(executor: Executor, trials: list[Trial], at_once: int) -> Finished:
    waiting = iter(trials)
    running: dict[Future[Outcome], Trial] = {}
    try:
        while True:
            for trial in islice(waiting, at_once - len(running)):
                running[_submit(executor, trial)] = trial
            if not running:
                return
            # Without a time-out, Windows would not notice Ctrl-C.
            for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
                trial = running.pop(future)
                yield trial, _outcome(future, trial)
    finally:
        for future in running:
            future.cancel()


def _submit(executor: Executor, trial: Trial) -> Future[Outcome]:
    try:
        return executor.submit(trial.run)
    except Exception as error:  # some executors refuse here what others report later
        refused: Future[Outcome] = Future()
        refused.set_exception(error)
        return refused


def _outcome(future: Future[Outcome], trial: Trial) -> Outcome:
    try:
        return future.result()
    except CannotTravel:
        return trial.run()
    except Exception as error:
        return failure(error)


def _wants_bar(progress: bool | None) -> bool:
    """With `progress` None, only a terminal shows the bar."""
    if progress is None:
        return sys.stderr is not None and sys.stderr.isatty()
    return flag("progress", progress)
