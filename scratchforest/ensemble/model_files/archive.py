"""The container of a model file: an .npz with one JSON document, its arrays, and a digest of them all."""

import hashlib
import json
import math
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.files import atomic_file
from scratchforest.core.limits import MAX_MODEL_BYTES, MAX_MODEL_JSON_BYTES, MAX_UNPACKED_BYTES, check_limit

FORMAT = "scratchforest model"
VERSION = 1
PLAIN_KINDS = "biufSUmM"  # of dtype: booleans, numbers, text and times, but no objects and so no pickle
Arrays = dict[str, np.ndarray]


class RefusedFileError(InputError):
    """A file that cannot be loaded, with a message that is already complete."""


def write(path: str | os.PathLike[str], document: dict[str, Any], arrays: Arrays) -> None:
    """Write atomically, and without compression: the file's size then bounds what loading can take."""
    text = json.dumps({"format": FORMAT, "version": VERSION} | document, allow_nan=False)
    members: dict[str, Any] = {"json": _as_bytes(text)} | arrays
    check_limit("bytes of settings and categories", len(text), MAX_MODEL_JSON_BYTES)
    members["sha256"] = _as_bytes(digest(members))
    n_bytes = sum(array.nbytes + 1000 for array in members.values())  # with room for each one's headers
    check_limit("bytes in the model", n_bytes, MAX_MODEL_BYTES, "Use fewer trees or larger leaves.")
    with atomic_file(_as_path(path)) as file:
        np.savez(file, **members)


def read(path: str | os.PathLike[str]) -> tuple[dict[str, Any], Arrays]:
    """The document and the arrays of a file that is whole, unchanged, and not from a later format."""
    with refusing(path), _open(path) as zipped:
        names = [name.removesuffix(".npy") for name in zipped.namelist()]
        if "json" not in names:
            raise RefusedFileError(f"{path} is a zip file, but not a scratchforest model.")
        check_limit("bytes of JSON", zipped.getinfo("json.npy").file_size - 128, MAX_MODEL_JSON_BYTES)
        arrays = {"json": _read_array(zipped, "json")}
        document = json.loads(arrays["json"].tobytes())
        _check_version(path, document)
        _check_sizes(zipped, Path(path).stat().st_size)
        arrays |= {name: _read_array(zipped, name) for name in dict.fromkeys(names) if name != "json"}
        if arrays.pop("sha256").tobytes() != digest(arrays).encode():
            raise InputError("its contents are not those that were saved.")
    return document, arrays


@contextmanager
def refusing(path: str | os.PathLike[str]) -> Iterator[None]:
    """Turn any failure on a file's contents into one clear refusal.

    Arbitrary bytes make `zipfile`, `json` and NumPy raise a dozen kinds of error, so none is singled out.
    """
    try:
        yield
    except RefusedFileError:
        raise
    except MemoryError:
        raise RefusedFileError(f"There is not enough memory to load {path}.") from None
    except Exception as error:
        cause = (
            str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {str(error)[:200]!r}."
        )
        raise RefusedFileError(f"{path} is damaged or was edited: {cause} Save the model again.") from error


def _as_path(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise RefusedFileError(f"A model file is given by its name, not by a {type(path).__name__}.")
    return Path(path)


def _open(path: str | os.PathLike[str]) -> zipfile.ZipFile:
    file = _as_path(path)
    try:
        if not file.is_file():
            raise RefusedFileError(f"Cannot read {path}: there is no such file.")
        if file.stat().st_size > MAX_MODEL_BYTES:
            raise RefusedFileError(f"{path} is larger than a model file may be: {MAX_MODEL_BYTES:,} bytes.")
        return zipfile.ZipFile(file)
    except OSError as error:
        raise RefusedFileError(f"Cannot read {path}: {error.strerror}.") from None
    except zipfile.BadZipFile:
        raise RefusedFileError(
            f"{path} is not a scratchforest model, or it was cut off. Make one with save or fit."
        ) from None


def _check_version(path: str | os.PathLike[str], document: dict[str, Any]) -> None:
    if document.get("format") != FORMAT:
        raise RefusedFileError(f"{path} is a zip file, but not a scratchforest model.")
    if document["version"] > VERSION:
        raise RefusedFileError(
            f"{path} is from a newer scratchforest: its format is version {document['version']}, "
            f"and this release reads up to version {VERSION}. Upgrade scratchforest."
        )
    if document["version"] not in range(1, VERSION + 1):
        raise InputError(f"there is no format version {document['version']}.")


def _check_sizes(zipped: zipfile.ZipFile, file_size: int) -> None:
    """A small file may be packed again by hand, but none may unpack to much more than its own size."""
    declared = sum(member.file_size for member in zipped.infolist())
    if declared > max(file_size, MAX_UNPACKED_BYTES):
        raise InputError(f"it has {file_size:,} bytes, but declares {declared:,}.")


def _read_array(zipped: zipfile.ZipFile, name: str) -> np.ndarray:
    """One member, whose header must describe exactly the bytes that follow it."""
    member = zipped.getinfo(f"{name}.npy")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack unbounded
        raise InputError(f"{name!r} is packed in an unknown way.")
    with zipped.open(member) as file:
        if np.lib.format.read_magic(file) != (1, 0):
            raise InputError(f"{name!r} is not an array as NumPy saves it.")
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        if dtype.kind not in PLAIN_KINDS or dtype.itemsize == 0:
            raise InputError(f"{name!r} holds something other than numbers or text.")
        if math.prod(shape) * dtype.itemsize != member.file_size - file.tell():
            raise InputError(f"{name!r} declares the shape {shape}, which does not fit its size.")
        file.seek(0)
        return np.lib.format.read_array(file, allow_pickle=False)


def digest(arrays: Arrays) -> str:
    """A hash that notices damage and casual edits. Anyone can forge it, so no check leans on it."""
    running = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        running.update(f"{name} {array.dtype.str} {list(array.shape)}\n".encode())
        running.update(array.ravel().view(np.uint8).data)
    return running.hexdigest()


def _as_bytes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), dtype=np.uint8)
