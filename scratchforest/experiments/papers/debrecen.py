"""The Diabetic Retinopathy Debrecen set (Antal and Hajdu; UCI, CC BY 4.0), which is in no package."""

import io
import os
import tempfile
import time
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

from scratchforest.core.errors import InputError
from scratchforest.core.files import atomic_file, make_folder
from scratchforest.data import Dataset, make_two_class, read_table

URL = "https://archive.ics.uci.edu/static/public/329/diabetic+retinopathy+debrecen.zip"
MEMBER = "messidor_features.arff"
FILE_NAMES = ("debrecen.csv", MEMBER)
SHAPE, CLASS_SIZES = (1151, 19), [540, 611]
MOST_BYTES = 5_000_000  # zipped or not; the real file is about a fortieth of this
MOST_SECONDS = 30.0

HOW_TO_GET_IT = (
    "The Debrecen set is left out, because it comes in no package. Pass --download to fetch it from the UCI "
    f"repository, or --data-dir with a folder that holds {' or '.join(FILE_NAMES)}."
)


def find_debrecen(data_dir: str | os.PathLike[str] | None = None) -> Path | None:
    """The file in `data_dir`, or else the one from an earlier download, if there is either."""
    folders = [cache_folder()] if data_dir is None else [Path(data_dir), cache_folder()]
    return next(
        (folder / name for folder in folders for name in FILE_NAMES if (folder / name).is_file()), None
    )


def load_debrecen(data_dir: str | os.PathLike[str] | None = None, download: bool = False) -> Dataset | None:
    """The set, with 1 for its minority; None if it is not at hand. Only `download` touches the network."""
    if data_dir is not None and not Path(data_dir).is_dir():
        raise InputError(f"{data_dir} is not a folder. Name the one that holds {' or '.join(FILE_NAMES)}.")
    path = find_debrecen(data_dir)
    if path is None and download:
        path = _download()
    return None if path is None else _checked(path, str(path))


def cache_folder() -> Path:
    """Where a download is kept."""
    own = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(own or Path.home() / ".cache") / "scratchforest"


def _checked(path: Path, origin: str) -> Dataset:
    data = read_table(path)
    sizes = sorted(data.class_counts().values())
    if data.X.shape != SHAPE or sizes != CLASS_SIZES:
        raise InputError(
            f"{origin} is not the Debrecen set. That has {SHAPE[0]:,} rows, {SHAPE[1]} columns and class "
            f"sizes {CLASS_SIZES}; this has {len(data.X):,}, {data.X.shape[1]} and {sizes[:5]}."
        )
    return replace(make_two_class(data), name="debrecen", notes=("Class 1 is no retinopathy.",))


def _download() -> Path:
    """Fetch the file, and keep it only once it has proved to be the right one."""
    from http.client import HTTPException

    try:
        with zipfile.ZipFile(io.BytesIO(_fetch())) as archive, archive.open(MEMBER) as member:
            content = member.read(MOST_BYTES + 1)
        _check_size(content)
    except (
        OSError,
        HTTPException,
        zipfile.BadZipFile,
        zlib.error,
        KeyError,
        EOFError,
        RuntimeError,
    ) as error:
        raise InputError(
            f"Cannot download {URL}: {error}. Fetch it in a browser, unzip it, and pass --data-dir."
        ) from None
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / MEMBER).write_bytes(content)
        _checked(Path(scratch) / MEMBER, "The download")
    path = make_folder(cache_folder()) / MEMBER
    with atomic_file(path) as file:
        file.write(content)
    return path


def _fetch() -> bytes:
    from urllib.request import urlopen

    content, deadline = b"", time.monotonic() + MOST_SECONDS
    with urlopen(URL, timeout=MOST_SECONDS) as response:
        # The time-out above covers one silence only, so a trickle needs the deadline.
        while piece := response.read1(2**16):
            content += piece
            _check_size(content)
            if time.monotonic() > deadline:
                raise TimeoutError("timed out")
    return content


def _check_size(content: bytes) -> None:
    if len(content) > MOST_BYTES:
        raise OSError(f"it is larger than {MOST_BYTES:,} bytes, so it is not the expected file")
