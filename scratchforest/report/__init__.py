"""Pictures, tables and pages. Every plot is a free function that takes an `ax` and returns it."""

__all__: list[str] = []
