"""A text file as numbered lines, held one block at a time."""

import codecs
import os
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import TextIO, cast

from scratchforest.core.errors import InputError
from scratchforest.core.limits import MAX_FILE_BYTES, MAX_LINE_LENGTH, check_limit

BLOCK = 2**18  # characters
ZIP, OLD_WORKBOOK, GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"
ENCODING_ADVICE = (
    'Name its encoding, as in --encoding cp1252 or --encoding utf-16, or save it as "CSV UTF-8".'
)


class Lines(Iterator[str]):
    """The lines of a file without their ends. `number` counts those taken so far."""

    def __init__(self, file: TextIO, path: str) -> None:
        self.path, self.number, self._file = path, 0, file
        self._waiting: deque[str] = deque()

    def peek(self, at_least: float = 1) -> list[str]:
        """The next block of lines, without taking them. Empty at the end of the file."""
        while len(self._waiting) < at_least and self._read_block():
            pass
        return list(self._waiting)

    def skip_block(self) -> None:
        """Take the lines that `peek` has shown."""
        self.number += len(self._waiting)
        self._waiting.clear()

    def fault(self, message: str, line: int | None = None) -> InputError:
        """The error for a line; by default, the one last taken."""
        return InputError(f"{self.path}, line {line or self.number}: {message}")

    def __next__(self) -> str:
        if not self._waiting and not self._read_block():
            raise StopIteration
        self.number += 1
        return self._waiting.popleft()

    def _read_block(self) -> bool:
        text = self._file.read(BLOCK)
        rest_of_line = self._file.readline(MAX_LINE_LENGTH)
        if len(rest_of_line) == MAX_LINE_LENGTH:
            raise InputError(f"{self.path} has a line longer than the limit, {MAX_LINE_LENGTH:,} characters.")
        if text:
            self._waiting += (text + rest_of_line).removeprefix("\ufeff").removesuffix("\n").split("\n")
        return bool(text)


@contextmanager
def open_lines(path: str, encoding: str | None) -> Iterator[Lines]:
    """The file's lines. Whatever goes wrong in opening or decoding it becomes an `InputError`."""
    try:
        with Path(path).open(encoding=_known(encoding)) as file:
            check_limit(f"bytes in {path}", os.fstat(file.fileno()).st_size, MAX_FILE_BYTES)
            _refuse_packed(cast(BufferedReader, file.buffer).peek(4), path)
            lines = Lines(file, path)
            start = "".join(lines.peek())
            if start.count("\0") > len(start) / 4:  # UTF-16 without a byte-order mark decodes like this
                raise UnicodeError
            yield lines
    except UnicodeError:
        raise InputError(f"{path} is not {encoding or 'UTF-8'} text. {ENCODING_ADVICE}") from None
    except OSError as error:
        reason = "it is a folder" if Path(path).is_dir() else error.strerror or error
        raise InputError(f"Cannot read {path}: {reason}.") from None


def _known(encoding: str | None) -> str:
    try:
        "".encode(codecs.lookup(encoding or "utf-8-sig").name)  # which also refuses codecs that are not text
    except (LookupError, TypeError):
        raise InputError(f'There is no encoding "{encoding}". Try utf-8, cp1252, utf-16 or gbk.') from None
    return encoding or "utf-8-sig"


def _refuse_packed(start: bytes, path: str) -> None:
    suffix = Path(path).suffix.lower()
    if suffix == ".npz":
        raise InputError(f"{path} is a model or an array file, where a table of data is needed.")
    if start.startswith(GZIP) or (start.startswith(ZIP) and suffix == ".zip"):
        raise InputError(f"{path} is compressed. Unpack it, and give the file that is inside.")
    if start.startswith((ZIP, OLD_WORKBOOK)):
        raise InputError(
            f'{path} is a workbook. Save the sheet as CSV ("CSV UTF-8" in Excel), and give that.'
        )
