"""Worker processes that are safe to start from a notebook, or from a script with no `__main__` guard.

`multiprocessing` starts a worker by running the user's script again. These are fresh interpreters that
import only what a job names, and read their jobs from a pipe.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from scratchforest.core.errors import InputError

# Ctrl-C is left to the parent, which ends its workers.
START = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    "import scratchforest.experiments.workers as w; w.serve()"
)
# The workers already fill the cores, so the matrix library should not start threads of its own.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1")


class CannotTravel(Exception):
    """A job that no worker can rebuild, such as one with a class defined in the running script."""


class Workers(ThreadPoolExecutor):
    """An executor of jobs without arguments. Each of its threads minds one process."""

    def __init__(self, n_workers: int) -> None:
        super().__init__(n_workers)
        self._own = threading.local()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._starting = threading.Lock()
        self._ended = False

    def submit(self, job: Callable[[], Any], /) -> Future[Any]:  # type: ignore[override]
        """Run `job()` in one of the worker processes."""
        return super().submit(self._send, job)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """End the workers at once, busy or not."""
        with self._starting:
            self._ended = True
        for process in self._processes:
            process.kill()
        super().shutdown(wait, cancel_futures=cancel_futures)
        for process in self._processes:
            with contextlib.suppress(OSError), process:  # closes the pipes and collects the exit status
                pass

    def _send(self, job: Callable[[], Any]) -> Any:
        try:
            packed = pickle.dumps(job, pickle.HIGHEST_PROTOCOL)
        except Exception:
            raise CannotTravel from None
        process = getattr(self._own, "process", None) or self._start()
        assert process.stdin and process.stdout
        try:
            pickle.dump(packed, process.stdin)
            process.stdin.flush()
            arrived, result = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._own.process = None
            raise InputError("Its worker process died, perhaps for want of memory. Use fewer jobs.") from None
        if not arrived:
            raise CannotTravel
        return result

    def _start(self) -> subprocess.Popen[bytes]:
        environment = ONE_THREAD | dict(os.environ) | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        with self._starting:
            if self._ended:
                raise CannotTravel
            command = [sys.executable, "-P", "-c", START]
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
            )
            self._processes.append(process)
        self._own.process = process
        return process


def serve() -> None:
    """A worker's life: run each job that arrives, until the parent has gone."""
    replies = os.fdopen(os.dup(1), "wb")
    # Whatever a model prints must not get into the replies.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            packed = pickle.load(sys.stdin.buffer)
            try:
                job = pickle.loads(packed)
            except Exception:
                pickle.dump((False, None), replies)
            else:
                pickle.dump((True, job()), replies)
            replies.flush()
