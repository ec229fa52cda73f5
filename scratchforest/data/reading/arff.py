"""WEKA's ARFF files, dense and sparse, and KEEL's dialect of them."""

import math
import re
from functools import partial

from scratchforest.core.errors import InputError
from scratchforest.core.limits import MAX_CATEGORIES, MAX_CELLS, MAX_FILE_COLUMNS, check_limit
from scratchforest.data.reading.dialect import Dialect
from scratchforest.data.reading.layout import Declared, Layout, distinct_names
from scratchforest.data.reading.lines import Lines
from scratchforest.data.reading.sheet import quoted

KINDS = {"numeric": "numeric", "real": "numeric", "integer": "numeric", "string": "text", "date": "date"}
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
QUESTION_MARK = "'?'"  # in quotes it is a value, which must stay apart from the mark of a missing one
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def is_arff(lines: list[str]) -> bool:
    """Whether these lines, from the top of a file, start an ARFF header."""
    return any(re.match(r"\s*@(relation|attribute)\s", line, re.IGNORECASE) for line in lines if "@" in line)


def read_layout(lines: Lines) -> Layout:
    """Take the lines up to @data."""
    attributes, roles = _read_header(lines)
    declared = dict(enumerate(kind for _, kind in attributes))
    zeros = [kind.categories[0] if kind.categories else "0" for kind in declared.values()]
    names = distinct_names(name for name, _ in attributes)
    layout = Layout(lines.path, names, partial(_next_row, zeros=zeros), declared=declared)
    if not any(QUESTION_MARK in kind.categories for kind in declared.values()):
        layout.dialect = Dialect(",", "'", special='"{%\\')
    if roles.get("output"):
        layout.target = layout.find(roles["output"][0])
    if roles.get("input") and all(layout.position(name) is not None for name in roles["input"]):
        unused = set(declared) - {layout.position(name) for name in roles["input"]} - {layout.target}
        declared |= dict.fromkeys(unused, Declared("ignored"))
    if any(line.lstrip().startswith("{") for line in lines.peek()):
        # A small sparse file can stand for a huge table, so count its rows before making any.
        n_rows = sum(bool(_without_comment(line)) for line in lines.peek(at_least=math.inf))
        check_limit(f"cells in {lines.path}", n_rows * len(names), MAX_CELLS)
    return layout


def _read_header(lines: Lines) -> tuple[list[tuple[str, Declared]], dict[str, list[str]]]:
    """Each attribute's name and kind, and the names that KEEL lists as "input" and "output"."""
    attributes: list[tuple[str, Declared]] = []
    roles = {}
    for line in lines:
        keyword, rest = _parted(_without_comment(line))
        keyword = keyword.lower()
        if keyword == "@attribute":
            attributes.append(_attribute(rest, lines))
            check_limit(f"columns in {lines.path}", len(attributes), MAX_FILE_COLUMNS)
        elif keyword in ("@input", "@inputs", "@output", "@outputs"):
            roles[keyword.strip("@s")] = _values(rest) if rest else []
        elif keyword == "@data" and attributes:
            return attributes, roles
        elif keyword[:1] not in ("", "#") and keyword != "@relation" and (attributes or keyword[0] == "@"):
            raise lines.fault(f"expected @attribute or @data, but found {quoted(line)}.")
    raise InputError(f"{lines.path} starts like an ARFF file, but has no @data line.")


def _attribute(text: str, lines: Lines) -> tuple[str, Declared]:
    found = re.fullmatch(rf"({_QUOTED}|[^\s{{]+)(.*)", text)
    name, kind = (_unquoted(found[1]), found[2].strip()) if found else ("", "")
    if kind.startswith("{"):
        return name, Declared("nominal", _categories(kind, name, lines))
    word = re.split(r"[\s\[]", kind)[0].lower()  # KEEL adds a range, as in real[0.5, 25.3]
    if word not in KINDS:
        raise lines.fault(
            f"attribute {quoted(name)} has the type {quoted(kind)}. Use numeric, string, date or {{a, b}}, "
            "and put quotes around a name with spaces."
        )
    return name, Declared(KINDS[word])


def _categories(text: str, name: str, lines: Lines) -> tuple[str, ...]:
    parts, start = [text], lines.number
    while not parts[-1].endswith("}"):  # a long list may run on
        line = next(lines, "@")
        if line.startswith("@"):
            raise lines.fault(f"the values of attribute {quoted(name)} lack their closing brace.", start)
        parts.append(_without_comment(line))
    inner = " ".join(parts)[1:-1]
    values = tuple(dict.fromkeys(filter(None, _values(inner) if "," in inner else _words(inner))))
    check_limit(f"categories in column {quoted(name)}", len(values), MAX_CATEGORIES)
    return values


def _next_row(lines: Lines, zeros: list[str]) -> list[str] | None:
    text = _without_comment(next(lines))
    if text.endswith("}") and (weight := re.search(r",\s*+\{([^{},]*)\}$", text)):
        if weight[1].strip() not in ("1", "1.0"):
            raise lines.fault("the row has a weight, which is not read. Remove it, and use sample_weight.")
        text = text[: weight.start()].rstrip()
    if not text:
        return None
    if text.startswith("{"):
        return _sparse_row(text, zeros, lines)
    cells = _values(text)
    if len(cells) != len(zeros):
        cells = _words(text)  # WEKA also takes white space between values
    if len(cells) != len(zeros):
        raise lines.fault(f"{len(zeros):,} attributes are declared, but the row has {len(_values(text)):,}.")
    return cells


def _sparse_row(text: str, zeros: list[str], lines: Lines) -> list[str]:
    """A row such as {0 yes, 3 1.5}. What it omits is not missing: it is 0, or the first declared value."""
    words, cells = _words(text[1:-1]), zeros.copy()
    if not text.endswith("}") or len(words) % 2:
        raise lines.fault("a sparse row must be pairs of a position and a value, as in {0 yes, 3 1.5}.")
    for position, value in zip(words[::2], words[1::2], strict=True):
        if not (position.isdecimal() and len(position) < 9 and int(position) < len(cells)):
            raise lines.fault(f"{quoted(position)} is not a position from 0 to {len(cells) - 1}.")
        cells[int(position)] = value
    return cells


def _parted(text: str) -> tuple[str, str]:
    first, *rest = text.split(None, 1) or [""]
    return first, "".join(rest)


def _without_comment(line: str) -> str:
    if "%" in line:
        marks = re.finditer(rf"(?<![^\s,{{])(?:{_QUOTED}|%)", line)
        line = line[: next((mark.start() for mark in marks if mark[0] == "%"), None)]
    return line.strip()


def _values(text: str) -> list[str]:
    """The values between commas."""
    if "'" not in text and '"' not in text:
        return [value.strip() for value in text.split(",")]
    return [_unquoted(value.strip()) for value in re.findall(rf",\s*+((?:{_QUOTED})?[^,]*)", "," + text)]


def _words(text: str) -> list[str]:
    """The values between commas or white space."""
    return [_unquoted(word) for word in re.findall(rf"{_QUOTED}|[^\s,]+", text)]


def _unquoted(value: str) -> str:
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return value
    if value[1:-1] == "?":
        return QUESTION_MARK
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), value[1:-1])
