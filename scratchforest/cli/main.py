"""Choose the command, run it, and end in an orderly way whatever happens.

A command is a module of this package with a docstring (its help), `EXAMPLES`, `add_arguments(parser)` and
`run(args)`, which may return an exit status. Only the chosen one is imported, so that start-up is quick.
"""

import argparse
import errno
import os
import sys
import textwrap
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from scratchforest.cli.console import note, prepare_streams, show_warning
from scratchforest.core.errors import InputError, unknown_name
from scratchforest.core.version import __version__

COMMANDS = {
    "compare": "cross-validate several models on the same folds",
    "reproduce": "rerun the experiments of the two papers",
    "fit": "fit one model and save it",
    "predict": "label new rows with a saved model",
    "explain": "show how a saved model decided one row",
    "audit": "show a fit step by step, with your numbers in the formulas",
    "formulas": "list every formula, with its source",
    "datasets": "list the bundled data sets, or describe a file",
}
EXAMPLES = """
scratchforest compare
scratchforest compare loans.csv --target default --models rf,hf_rf,recommended
scratchforest fit loans.csv --target default --out loans.npz
scratchforest predict loans.npz applicants.csv --out decisions.csv
scratchforest audit weather --model c45
scratchforest fit --help
"""
# The statuses that a shell gives to a program ended by these signals.
INTERRUPTED, PIPE_CLOSED = 130, 141


class Parser(argparse.ArgumentParser):
    """A parser whose help ends with examples, and whose errors are as short as our others."""

    def __init__(self, prog: str, description: str | None, examples: str) -> None:
        epilog = "examples:\n" + textwrap.indent(textwrap.dedent(examples).strip(), "  ")
        super().__init__(
            prog, None, description, epilog, formatter_class=argparse.RawDescriptionHelpFormatter
        )

    def error(self, message: str) -> NoReturn:
        raise InputError(f'{message}. See "{self.prog} --help".')


def main(argv: Sequence[str] | None = None) -> int:
    """Run the program, and return its exit status."""
    prepare_streams()
    try:
        with warnings.catch_warnings():
            warnings.showwarning = show_warning
            status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except InputError as error:
        note(f"error: {error}")
        return 2
    except MemoryError:
        note("error: There is not enough memory. Use fewer rows, columns or trees.")
        return 2
    except OSError as error:
        return _after_system_error(error)
    return status


def _run(words: list[str]) -> int:
    if not words or words[0].startswith("-"):
        parser = _overview()
        parser.parse_args(words)
        parser.print_help()
        return 0
    name, *rest = words
    if name not in COMMANDS:
        raise unknown_name("command", name, COMMANDS)
    command = import_module(f"scratchforest.cli.{name}")
    parser = Parser(f"scratchforest {name}", command.__doc__, command.EXAMPLES)
    command.add_arguments(parser)
    return command.run(parser.parse_intermixed_args(rest)) or 0


def _overview() -> Parser:
    commands = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
    parser = Parser(
        "scratchforest", f"Random forests for imbalanced data.\n\ncommands:\n{commands}", EXAMPLES
    )
    parser.usage = "scratchforest COMMAND [options]"
    parser.add_argument("--version", action="version", version=f"scratchforest {__version__}")
    return parser


def _after_system_error(error: OSError) -> int:
    # Windows reports a closed pipe as an invalid argument.
    pipe_closed = isinstance(error, BrokenPipeError) or (error.errno == errno.EINVAL and not error.filename)
    try:
        sys.stdout.flush()
    except OSError:  # Python would try again on the way out, and complain
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if pipe_closed:
        return PIPE_CLOSED
    note(f"error: {error.filename or 'The system reports'}: {error.strerror or error}.")
    return 2
