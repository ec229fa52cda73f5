import pytest

import scratchforest as sf


@pytest.fixture
def write(tmp_path):
    """Save text (or bytes) exactly as given, and return its path."""

    def save(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(write):
    return lambda content, *args, name="data.csv", **options: sf.read_table(
        write(content, name), *args, **options
    )


@pytest.fixture
def column(read):
    """Read a file that has these cells as its column "x", beside a plain column and the labels."""

    def read_column(cells, name="x", separator=",", **options):
        rows = [[f"{i % 3}", f'"{cell}"', "ab"[i % 2]] for i, cell in enumerate(cells)]
        return read("\n".join(map(separator.join, [["plain", name, "class"], *rows])), **options)

    return read_column
