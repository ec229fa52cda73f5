"""`Dialect`: what parts and encloses a file's cells. `np.loadtxt` does the cutting, and reads the numbers."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np


class Dialect(NamedTuple):
    """A separator (" " stands for any white space) and a quote.

    special : characters that have a further meaning in this format, such as the start of a comment.
    """

    separator: str
    quote: str = '"'
    special: str = ""

    def load(self, lines: Iterable[str], **options: Any) -> np.ndarray:
        """(n_rows, n_columns) the cells of these lines. The `options` are those of `np.loadtxt`."""
        delimiter = None if self.separator == " " else self.separator
        return np.loadtxt(lines, delimiter=delimiter, quotechar=self.quote, comments=None, ndmin=2, **options)

    def first_row(self, lines: Iterable[str]) -> list[str]:
        """The cells of the first line, which is not blank. Further lines are taken while a quote is open."""
        ended = (self.unpadded(line) + "\n" for line in lines)
        return self.load(ended, dtype=object, max_rows=1)[0].tolist()

    def unpadded(self, text: str) -> str:
        """`text` without spaces before an opening quote, which would make the quote part of the cell.

        >>> print(Dialect(",").unpadded('1, "a", "", "say, ""b"" twice"'))
        1,"a","","say, ""b"" twice"
        """
        quote = self.quote
        if self.separator == " " and quote in text:  # spaces after a last quote would count as one more cell
            return "\n".join(map(str.strip, text.split("\n")))
        if quote not in text or f" {quote}" not in text:
            return text
        opening = f" ++(?={quote}(?!{quote}[^{quote}{self.separator}\n]))"
        text = "\n" + text
        for before in ("\n", self.separator):  # two searches for one character are faster than one for either
            text = re.sub(re.escape(before) + opening, before, text)
        return text[1:]
