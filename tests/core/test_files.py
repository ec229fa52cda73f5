import pytest

from scratchforest import InputError
from scratchforest.core.files import atomic_file, write_text


def test_text_is_written_as_utf8_and_nothing_else_is_left(tmp_path):
    for text in ("old", "né\n"):
        write_text(tmp_path / "a.txt", text)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a.txt", b"n\xc3\xa9\n")]


@pytest.mark.parametrize(
    ("failure", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "Full"), InputError)]
)
def test_a_failed_write_keeps_the_old_file(tmp_path, failure, raised):
    write_text(tmp_path / "a.txt", "old")
    with pytest.raises(raised), atomic_file(tmp_path / "a.txt") as file:
        file.write(b"half")
        raise failure
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", [".", "absent/a.txt", "a" * 300])
def test_a_place_that_cannot_be_written_is_named(tmp_path, name):
    with pytest.raises(InputError, match="Cannot write"):
        write_text(tmp_path / name, "text")
