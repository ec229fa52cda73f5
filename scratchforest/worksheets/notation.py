"""The three notations in which a formula can be written: plain text, LaTeX and MathML."""

import html
import unicodedata

from scratchforest.core.escaping import escape_html, escape_latex

BREAK = "\0"  # marks a place where a long line may break
GREEK = """alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi
    omega Gamma Delta Theta Lambda Sigma Phi Psi Omega"""


class Notation:
    """Plain text, which is also Python: a printed line can be pasted into a prompt.

    Each method writes one piece of a formula from parts that are written already. Subclasses respell them.
    """

    stacks = False  # whether there are fraction bars, roots and raised exponents

    def number(self, value: float) -> str:
        return self.digits(repr(float(value)).removesuffix(".0"))

    def digits(self, text: str) -> str:
        """A number that is rounded already."""
        return text

    def text(self, text: str) -> str:
        """Words, such as a user's name for a class."""
        return text

    def symbol(self, name: str) -> str:
        return name

    def sign(self, sign: str) -> str:
        """An operator between two sides."""
        return f" {sign} "

    def minus(self, text: str) -> str:
        return f"-{text}"

    def word(self, word: str) -> str:
        """ "if" or "else"."""
        return f"{BREAK} {word} "

    def comma(self) -> str:
        return ", "

    def brackets(self, text: str) -> str:
        return f"({text})"

    def indicator(self, comparison: str) -> str:
        """A comparison that counts as 1 or 0."""
        return f"({comparison})"

    def power(self, base: str, exponent: str) -> str:
        return f"{base}**{exponent}"

    def call(self, name: str, text: str) -> str:
        return f"{name}({text})"

    def captioned(self, term: str, caption: str) -> str:
        """A term of a sum, with its name where there is room for it."""
        return term

    def fraction(self, top: str, bottom: str) -> str:
        """Only for a notation that `stacks`, as is `sigma`."""
        raise NotImplementedError

    def sigma(self) -> str:
        raise NotImplementedError


class Latex(Notation):
    """LaTeX with amsmath. Brackets have a fixed size, because a line cannot break inside `\\left(`."""

    stacks = True

    def __init__(self, captions: bool = True) -> None:
        self.captions = captions

    def text(self, text: str) -> str:
        return rf"\text{{{escape_latex(text)}}}"

    def digits(self, text: str) -> str:
        digits, _, exponent = text.partition("e")
        return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits

    def symbol(self, name: str) -> str:
        head, *indices = (self._name(part) for part in name.split("_") if part)
        return f"{head}_{{{','.join(indices)}}}" if indices else head

    def _name(self, name: str) -> str:
        if name in GREEK.split():
            return f"{{\\{name}}}"
        return name if len(name) == 1 else rf"\mathrm{{{escape_latex(name)}}}"

    def sign(self, sign: str) -> str:
        special = {"*": r"\times", "<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}
        return f" {special.get(sign, sign)} "

    def word(self, word: str) -> str:
        return rf"\;\text{{ {word} }}\;"

    def comma(self) -> str:
        return r",\allowbreak\, " if self.captions else r",\, "

    def brackets(self, text: str) -> str:
        return rf"\Bigl({text}\Bigr)" if r"\frac" in text or r"\sum" in text else f"({text})"

    def indicator(self, comparison: str) -> str:
        return f"[{comparison}]"

    def power(self, base: str, exponent: str) -> str:
        return f"{base}^{{{exponent}}}"

    def call(self, name: str, text: str) -> str:
        fences = {"abs": ("|", "|"), "floor": (r"\lfloor ", r"\rfloor "), "ceil": (r"\lceil ", r"\rceil ")}
        if name in fences:
            return text.join(fences[name])
        if name == "sqrt":
            return rf"\sqrt{{{text}}}"
        # \mathrm, because some Markdown viewers forbid \operatorname.
        head = r"\log_2" if name == "log2" else rf"\mathrm{{{name.replace('_', '~')}}}"
        return head + self.brackets(text)

    def captioned(self, term: str, caption: str) -> str:
        return rf"\underbrace{{{term}}}_{{{self.text(caption)}}}" if self.captions else term

    def fraction(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def sigma(self) -> str:
        return r"\sum "


class MathML(Notation):
    """MathML, which browsers typeset by themselves: a page needs no script and no network."""

    stacks = True

    def text(self, text: str) -> str:
        return f"<mtext>{escape_html(text)}</mtext>"

    def digits(self, text: str) -> str:
        digits, _, exponent = text.partition("e")
        if not exponent:
            return f"<mn>{digits}</mn>"
        power = str(int(exponent)).replace("-", "−")
        return f"<mn>{digits}</mn><mo>×</mo><msup><mn>10</mn><mn>{power}</mn></msup>"

    def symbol(self, name: str) -> str:
        head, *indices = (f"<mi>{html.escape(_letter(part))}</mi>" for part in name.split("_") if part)
        return f"<msub>{head}{_row(self.comma().join(indices))}</msub>" if indices else head

    def sign(self, sign: str) -> str:
        special = {"*": "×", "-": "−", "<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
        return f'<mo form="infix">{html.escape(special.get(sign, sign))}</mo>'

    def minus(self, text: str) -> str:
        return f'<mo form="prefix">−</mo>{text}'

    def word(self, word: str) -> str:
        return f"{BREAK}<mtext>&ensp;{word}&ensp;</mtext>"

    def comma(self) -> str:
        return "<mo>,</mo>"

    def brackets(self, text: str, pair: str = "()") -> str:
        size = 'symmetric="true" minsize="2em" maxsize="2em"' if "<mfrac>" in text else 'stretchy="false"'
        left, right = (f'<mo {size} lspace="0" rspace="0">{fence}</mo>' for fence in pair)
        return left + text + right

    def indicator(self, comparison: str) -> str:
        return self.brackets(comparison, "[]")

    def power(self, base: str, exponent: str) -> str:
        before, gap, last = base.rpartition(BREAK)
        return f"{before}{gap}<msup>{_row(last)}{_row(exponent)}</msup>"

    def call(self, name: str, text: str) -> str:
        fences = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}
        if name in fences:
            return self.brackets(text, fences[name])
        if name == "sqrt":
            return f"<msqrt>{_row(text)}</msqrt>"
        head = "<msub><mi>log</mi><mn>2</mn></msub>" if name == "log2" else f"<mi>{html.escape(name)}</mi>"
        return head + self.brackets(text)

    def captioned(self, term: str, caption: str) -> str:
        return f"<munder>{_row(term)}{self.text(caption)}</munder>"

    def fraction(self, top: str, bottom: str) -> str:
        return f"<mfrac>{_row(top)}{_row(bottom)}</mfrac>"

    def sigma(self) -> str:
        return '<mo largeop="false">∑</mo>'


def _row(text: str) -> str:
    return f"<mrow>{text.replace(BREAK, '')}</mrow>"


def _letter(name: str) -> str:
    if name not in GREEK.split():
        return name
    size = "SMALL" if name.islower() else "CAPITAL"
    return unicodedata.lookup(f"GREEK {size} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
