"""Write a file so that it is either whole or not there, and make a folder for it."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from scratchforest.core.errors import InputError


@contextmanager
def atomic_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file to write bytes to, which replaces `path` only once the block has ended without an error."""
    target = Path(path).resolve()
    draft = target.parent / f".{secrets.token_hex(6)}.part"
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is a folder or a device. Give the name of a file.")
        with draft.open("xb") as file:
            yield file
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if draft.exists():
            draft.unlink()


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Write `text` as UTF-8, atomically."""
    with atomic_file(path) as file:
        file.write(text.encode())


def make_folder(path: str | os.PathLike[str]) -> Path:
    """The folder at `path`, made if need be."""
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {path}: {error.strerror}.") from None
    return Path(path)
