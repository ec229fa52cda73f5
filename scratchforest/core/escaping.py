"""Keep a user's text as text in a terminal, HTML, Markdown, LaTeX or a spreadsheet."""

import html
import re
import unicodedata

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\texttt{\char34}",  # the default text font has no straight double quote
    "±": r"$\pm$",
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: "{" + character + "}" for character in "[]*"},  # `\\` or `\item` would swallow them
}


def printable(text: object) -> str:
    r"""`text` on one line, with the characters that would steer a terminal spelled out.

    >>> print(printable("red\x1b[31m\nnext"))
    red\x1b[31m\nnext
    """
    steering = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(steering, lambda found: ascii(found[0])[1:-1], str(text))


def display_width(text: str) -> int:
    """How many terminal columns `text` fills: two for a wide character, none for an accent.

    >>> display_width("年齢"), display_width("age")
    (4, 3)
    """
    if text.isascii():
        return len(text)
    visible = (character for character in text if unicodedata.category(character) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in visible)


def escape_html(text: object) -> str:
    """`text` on one line, as HTML that shows exactly it."""
    return html.escape(printable(text))


def escape_markdown(text: object) -> str:
    r"""`text` as Markdown that shows exactly it. An underscore inside a word needs no escape.

    >>> print(escape_markdown("<b>a_b | $c$ *d* _e_"))
    \<b\>a_b \| \$c\$ \*d\* \_e\_
    """
    inline = r"[\\`*\[\]<>|$&~#]|(?<![^\W_])_|_(?![^\W_])"
    escaped = re.sub(inline, r"\\\g<0>", printable(text))
    return re.sub(r"^(\d+(?=[.)] )|(?=[-+] ))", r"\1\\", escaped)  # or it would start a list


def escape_latex(text: object) -> str:
    r"""`text` for LaTeX's text mode. In a formula, wrap the result in `\text{}`.

    >>> print(escape_latex("a_b & $c$ 50%"))
    a\_b \& \$c\$ 50\%
    """
    escaped = "".join(_LATEX.get(character, character) for character in printable(text))
    return re.sub(r"([-,])(?=\1)", r"\1{}", escaped)  # or two hyphens would join into a dash


def escape_spreadsheet(text: str) -> str:
    """`text` behind an apostrophe if a spreadsheet would run it as a formula. Numbers and lone signs stay.

    >>> [escape_spreadsheet(text) for text in ["=1+1", "-ve", "-1", "+"]]
    ["'=1+1", "'-ve", '-1', '+']
    """
    runs = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    if runs and not re.fullmatch(r"[-+]((\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?)?", text.strip()):
        return "'" + text
    return text
