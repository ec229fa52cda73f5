"""Where the program's words go: results to standard output or a file, notes to standard error."""

import io
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from scratchforest.core.errors import InputError
from scratchforest.core.escaping import printable


def prepare_streams() -> None:
    r"""Let a console that lacks a character show `\u5e74` for it, instead of ending the program."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def use_utf8_output() -> None:
    """Write standard output as UTF-8 if it goes to a file or a pipe, where no character may be lost."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def note(text: object) -> None:
    """Tell the user something that is not the result."""
    print("\n".join(map(printable, str(text).split("\n"))), file=sys.stderr)


def show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    """Show a warning as a plain line, without Python's file name and source."""
    note(f"warning: {message}")


def check_output(path: str, inputs: Iterable[str | os.PathLike[str]]) -> None:
    """Refuse, before any work is done, an output file that is one of the `inputs` or cannot be written."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder. Give the name of a file.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {target.parent} does not exist.")
    if target.exists() and any(Path(source).exists() and target.samefile(source) for source in inputs):
        raise InputError(f"{path} is an input of this command, and would be lost. Give --out another name.")
