"""A progress bar on standard error. tqdm is imported only if one is shown."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from scratchforest.core.escaping import printable


@contextmanager
def progress_bar(shown: bool, total: int, unit: str, done: int = 0) -> Iterator[Callable[[int, str], None]]:
    """Gives `advance(n_done, caption)`, to call as the work goes on. It does nothing unless `shown`."""
    if not shown:
        yield lambda n_done, caption: None
        return
    from tqdm import tqdm

    with tqdm(total=total, initial=done, unit=unit, leave=False) as bar:

        def advance(n_done: int, caption: str) -> None:
            bar.set_description(printable(caption), refresh=False)
            bar.update(n_done)

        yield advance
