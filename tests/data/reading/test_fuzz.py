from importlib import import_module
from pathlib import Path


def test_damaged_files_give_a_result_or_our_own_error(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "scripts" / "checks")
    assert import_module("fuzz_readers").failures(rounds=100, seed=1) == []
