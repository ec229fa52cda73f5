import os
import subprocess
import sys

import pytest

import scratchforest as sf
from scratchforest.cli import datasets, main
from scratchforest.cli.main import COMMANDS
from scratchforest.core.errors import warn

PROGRAM = [sys.executable, "-m", "scratchforest"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_examples(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"examples:\n  scratchforest {command}" in capsys.readouterr().out


def test_version_and_overview(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"scratchforest {sf.__version__}\n"
    assert main([]) == 0
    assert "commands:" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["fitt"], 'Did you mean "fit"'),
        (["--colour"], "--colour"),
        (["fit", "weather"], "--out"),
        (["datasets", "wether"], 'Did you mean "weather"'),
        (["datasets", "absent.csv"], "Cannot read absent.csv"),
        (["datasets", "weather", "--drop", "wind"], 'Did you mean "windy"'),
        (["datasets", "weather", "--target", "windy"], "bundled set"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(words, message, capsys):
    assert main(words) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


def test_ctrl_c_is_quiet(monkeypatch, capsys):
    def interrupted(args):
        raise KeyboardInterrupt

    monkeypatch.setattr(datasets, "run", interrupted)
    assert (main(["datasets"]), *capsys.readouterr()) == (130, "", "")


def test_a_warning_is_one_plain_line(monkeypatch, capsys):
    monkeypatch.setattr(datasets, "run", lambda args: warn("k was \x1b[31mlowered."))
    assert (main(["datasets"]), capsys.readouterr().err) == (0, "warning: k was \\x1b[31mlowered.\n")


def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*PROGRAM, "datasets"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(("format", "shown"), [("text", r"\u5e74"), ("csv", "年")])
def test_a_console_without_the_character_loses_no_result(tmp_path, format, shown):
    (tmp_path / "a.csv").write_text("年,y\n1.5,a\n2.5,b\n", encoding="utf-8")
    command = [*PROGRAM, "datasets", tmp_path / "a.csv", "--format", format]
    done = subprocess.run(
        command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert shown in done.stdout.decode()


def test_a_bundled_set_takes_the_options_of_a_file(capsys):
    main(["datasets", "haberman", "--drop", "age", "--nominal", "year", "--positive", "0", "--format", "csv"])
    out, err = capsys.readouterr()
    assert [line.split(",")[:2] for line in out.splitlines()[1:]] == [
        ["year", "nominal"],
        ["nodes", "numeric"],
    ]
    assert 'The positive class is "0"' in err
