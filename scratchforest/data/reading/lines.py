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
        self._unsplit: str | None = None  # the block that `peek_text` has shown

    def peek(self, at_least: float = 1) -> list[str]:
        """The next block of lines, without taking them. Empty at the end of the file."""
        while len(self._waiting) < at_least and self._split_block():
            pass
        return list(self._waiting)

    def peek_text(self) -> str | None:
        """The next block as one text, which saves making a string of each line. None at the end."""
        if self._waiting:
            return "\n".join(self._waiting)
        if self._unsplit is None:
            self._unsplit = self._read_block()
        return self._unsplit

    def skip_text(self, n_lines: int) -> None:
        """Take the `n_lines` that `peek_text` has shown."""
        self._waiting, self._unsplit = deque(), None
        self.number += n_lines

    def fault(self, message: str, line: int | None = None) -> InputError:
        """The error for a line; by default, the one last taken."""
        return InputError(f"{self.path}, line {line or self.number}: {message}")

    def __next__(self) -> str:
        if not self._waiting and not self._split_block():
            raise StopIteration
        self.number += 1
        return self._waiting.popleft()

    def _split_block(self) -> bool:
        text = self._read_block() if self._unsplit is None else self._unsplit
        self._unsplit = None
        self._waiting.extend([] if text is None else text.split("\n"))
        return text is not None

    def _read_block(self) -> str | None:
        text, rest_of_line = self._file.read(BLOCK), self._file.readline(MAX_LINE_LENGTH)
        if len(rest_of_line) == MAX_LINE_LENGTH:
            raise InputError(f"{self.path} has a line longer than the limit, {MAX_LINE_LENGTH:,} characters.")
        return (text + rest_of_line).removeprefix("\ufeff").removesuffix("\n") if text else None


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
