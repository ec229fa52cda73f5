"""`python -m scratchforest` is the same program as `scratchforest`."""

from scratchforest.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
