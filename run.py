"""Run scratchforest from a fresh clone. The first run sets up `.venv`, which later runs reuse.

python run.py compare          any scratchforest command
python run.py test             the tests; further arguments go to pytest
"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def set_up(extra: str) -> None:
    """Install the project into `.venv`, unless it is there with today's dependencies."""
    stamp, wanted = VENV / f"installed-{extra}", f"{ROOT}\n".encode() + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Setting up {VENV} ...", file=sys.stderr)
    steps = [] if PYTHON.exists() else [[sys.executable, "-m", "venv", str(VENV)]]
    steps.append(
        [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]" if extra else "."]
    )
    for step in steps:
        if subprocess.call(step, cwd=ROOT, stdout=sys.stderr):
            sys.exit(
                f"Set-up failed, for the reason above. Once that is mended, delete {VENV} and try again."
            )
    stamp.write_bytes(wanted)


def main(arguments: list) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"scratchforest needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        set_up("dev")
        return subprocess.call([str(PYTHON), "-m", "pytest", "-q", *arguments[1:]], cwd=ROOT)
    set_up("")
    return subprocess.call([str(PYTHON), "-m", "scratchforest", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
