"""The text of docs/api.md, from the signatures and docstrings of the public names."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import scratchforest
from scratchforest.core.escaping import escape_markdown
from scripts.pages import ROOT

PAGE = ROOT / "docs" / "api.md"
INTRODUCTION = """# API reference

After `import scratchforest as sf`. A constructor only stores its settings, and what `fit` learns ends in `_`.
`X` may be an array, a data frame, nested lists or a `Table`. One `random_state` always gives one result, and
`categorical_features` marks numeric columns as nominal.

`python -m scripts.build_docs` writes this page from the docstrings.
"""
SECTIONS = {
    "data": "Data",
    "tree": "Trees",
    "ensemble": "Forests, pipelines and model files",
    "sampling": "Sampling",
    "selection": "Columns",
    "cost": "Costs",
    "metrics": "Metrics",
    "experiments": "Experiments",
    "worksheets": "Worksheets",
    "report": "Pictures and reports",
    "core": "Foundations",
}
ENTRY = re.compile(r"([\w*]+(?:, [\w*]+)*) : (.*)")


def page() -> str:
    """The whole page."""
    contents, entries = ["| Topic | Names |", "| --- | --- |"], []
    for package, title in SECTIONS.items():
        names = public_names(package)
        anchors = [f"[`{name.split('.')[-1]}`](#{name.replace('.', '').lower()})" for name in names]
        contents.append(f"| {title} | {', '.join(anchors)} |")
        entries += [f"## {title}", *(text for name, thing in names.items() for text in _entry(name, thing))]
    return "\n\n".join([INTRODUCTION.strip(), "\n".join(contents), *filter(None, entries)]) + "\n"


def public_names(package: str) -> dict[str, Any]:
    """What a package exports, by the shortest name that reaches it. A name stands under one package only."""
    module, found = import_module(f"scratchforest.{package}"), {}
    for name in sorted(module.__all__, key=str.lower):
        if (thing := getattr(module, name)).__module__.startswith(module.__name__):
            is_top = name in scratchforest.__all__ and getattr(scratchforest, name) is thing
            found[f"sf.{name}" if is_top else f"sf.{package}.{name}"] = thing
    return found


def _entry(name: str, thing: Any) -> Iterator[str]:
    source = Path(inspect.getfile(inspect.unwrap(thing))).relative_to(ROOT).as_posix()
    yield f"### `{name}`"
    if not (inspect.isclass(thing) and issubclass(thing, BaseException)):
        call = textwrap.fill(thing.__name__ + signature(thing), 100, subsequent_indent="    ")
        yield f"```\n{call}\n```"
    yield from markdown(inspect.getdoc(thing) or "")
    if inspect.isclass(thing) and (members := list(_members(thing))):
        yield "\n".join(["| Member | What it is |", "| --- | --- |", *members])
    yield f"[Source](../{source})"


def signature(function: Any) -> str:
    """The arguments and their defaults, without types, which the prose gives better."""
    parameters = [
        one.replace(
            annotation=one.empty, default=one.default if one.default is one.empty else _Shown(one.default)
        )
        for one in inspect.signature(function).parameters.values()
        if one.name not in ("self", "cls")
    ]
    return str(inspect.Signature(parameters))


class _Shown:
    """A default as it would be typed. The `repr` of a function holds an address, which changes every run."""

    def __init__(self, value: Any) -> None:
        self.text = value.__name__ if inspect.isfunction(value) else repr(value).replace("'", '"')

    def __repr__(self) -> str:
        return self.text


def _members(kind: type) -> Iterator[str]:
    """A row for each method and property. Those that every estimator has stand under `Estimator`."""
    for name, member in inspect.getmembers(kind):
        owner = next((base for base in kind.__mro__ if name in vars(base)), object)
        inherited = owner is scratchforest.Estimator and kind is not owner
        if name.startswith("_") or inherited or not owner.__module__.startswith("scratchforest"):
            continue
        is_property = isinstance(member, property | cached_property)
        if is_property or inspect.isroutine(member):
            call = name if is_property else name + signature(member)
            summary = _prose(" ".join((inspect.getdoc(member) or "").split("\n\n")[0].split()))
            yield f"| `{call}` | {summary} |"


def markdown(docstring: str) -> Iterator[str]:
    """A docstring's paragraphs, with `name : meaning` lines as a list and examples as they are typed."""
    for paragraph in re.sub(r"(?m)^(\w[\w ]*)\n-{3,}\n", r"\n**\1**\n\n", docstring).split("\n\n"):
        paragraph = paragraph.strip("\n").replace("<BLANKLINE>", "")
        if paragraph.startswith((">>>", "    ")):
            language = "pycon" if paragraph.startswith(">>>") else ""
            yield f"```{language}\n{textwrap.dedent(paragraph)}\n```"
        elif paragraph.startswith("**"):
            yield paragraph
        else:
            lines = re.sub(r"\n +", " ", paragraph).splitlines()
            yield "\n".join(_list_item(line) for line in lines)


def _list_item(line: str) -> str:
    entry = ENTRY.fullmatch(line)
    return f"- `{entry[1].replace(', ', '`, `')}`: {_prose(entry[2])}" if entry else _prose(line)


def _prose(text: str) -> str:
    """Text that shows as it was written. What stands in backticks is code already."""
    pieces = re.split(r"(`[^`]*`)", text)
    return "".join(piece if place % 2 else escape_markdown(piece) for place, piece in enumerate(pieces))
