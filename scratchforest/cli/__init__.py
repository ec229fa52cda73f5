"""The `scratchforest` program: one module for each command."""

from scratchforest.cli.main import main

__all__ = ["main"]
