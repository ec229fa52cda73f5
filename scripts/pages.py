"""Read the README and the docs as programs: their Python blocks, the output that they show, and their links.

A page's ```python blocks run in order, in one namespace and one empty folder. `<!-- not run -->` on the line
above a block leaves it out. A ```text block straight after one, with only blank lines between, is what it
prints; there, a line of `[...]` stands for any lines.
"""

import contextlib
import io
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

ROOT = Path(__file__).resolve().parents[1]
FENCE = re.compile(r"^( *)(`{3,})(\w*)[^\n]*\n(.*?)^\1\2 *$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\[((?:[^\[\]\n]|\n(?!\n))*)\]\(([^()\s]+)\)")
GAP = "[...]"


class Example(NamedTuple):
    """A Python block, and the fenced block that shows its output, if there is one."""

    code: str
    line: int
    shown: re.Match[str] | None


def all_pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(text: str) -> Iterator[Example]:
    """The blocks of a page that are to be run."""
    fences = list(FENCE.finditer(text))
    for fence, following in zip(fences, [*fences[1:], None], strict=False):
        above = text[: fence.start()]
        if fence[3] != "python" or above.rstrip().endswith("<!-- not run -->"):
            continue
        is_output = following and following[3] == "text" and not text[fence.end() : following.start()].strip()
        yield Example(textwrap.dedent(fence[4]), above.count("\n") + 2, following if is_output else None)


def run(page: Path, folder: Path) -> list[tuple[re.Match[str], str]]:
    """Run a page in `folder`. Returns each shown output, with what was really printed."""
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    namespace, outputs = {"__name__": "__main__"}, []
    with contextlib.chdir(folder):
        for code, line, shown in examples(page.read_text(encoding="utf-8")):
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                # The blank lines make a traceback give the line of the page.
                exec(compile("\n" * (line - 1) + code, str(page), "exec"), namespace)
            if shown:
                outputs.append((shown, tidy(printed.getvalue())))
    plt.close("all")
    return outputs


def tidy(output: str) -> str:
    """Output without the spaces and blank lines at its ends, which a reader cannot see."""
    return "\n".join(line.rstrip() for line in output.splitlines()).strip("\n") + "\n"


def shown_text(shown: re.Match[str]) -> str:
    return tidy(re.sub(f"(?m)^{shown[1]}", "", shown[4]))


def agrees(shown: str, printed: str) -> bool:
    """Whether the `shown` output is the `printed` one, but for its gaps."""
    lines = [r"(?:.*\n)*?" if line == GAP else re.escape(line + "\n") for line in shown.splitlines()]
    return re.fullmatch("".join(lines), printed) is not None


def links(text: str) -> list[tuple[str, str]]:
    """(words, target) of each relative link and image. What stands inside code is no link."""
    prose = re.sub(r"`[^`\n]*`", lambda code: re.sub(r"[\[\]]", "", code[0]), FENCE.sub("", text))
    found = LINK.findall(prose) + [("", source) for source in re.findall(r'<img [^>]*src="([^"]+)"', prose)]
    return [(words, unquote(target)) for words, target in found if not re.match(r"\w+:", target)]


def anchors(text: str) -> set[str]:
    """What may follow the # in a link to a page: its headings, spelled as a repository page spells them."""
    found: set[str] = set()
    for heading in re.findall(r"(?m)^#+ (.*)", FENCE.sub("", text)):
        plain = anchor = re.sub(r"[^\w\- ]", "", LINK.sub(r"\1", heading).strip().lower()).replace(" ", "-")
        repeats = 0
        while anchor in found:
            repeats += 1
            anchor = f"{plain}-{repeats}"
        found.add(anchor)
    return found


def broken_links(page: Path) -> Iterator[str]:
    """What is wrong with the links. In [`entropy`](information.py), the file must define that name."""
    for words, target in links(page.read_text(encoding="utf-8")):
        name, _, anchor = target.partition("#")
        path, named = page.parent / name if name else page, re.fullmatch(r"`([\w.]+)(?<!\.py)`", words)
        if not path.exists():
            yield f"{target} does not exist"
        elif anchor and not (path.suffix == ".md" and anchor in anchors(path.read_text(encoding="utf-8"))):
            yield f"{target} names no heading"
        elif named and path.suffix == ".py" and not _defines(path, named[1].split(".")[-1]):
            yield f"{target} does not define {words}"


def _defines(path: Path, name: str) -> bool:
    definition = rf"(?m)^\s*((def|class) {name}\b|{name}(: .*)? = )"
    return name == path.stem or re.search(definition, path.read_text(encoding="utf-8")) is not None
