"""Read many decimal numbers at once from the bytes of a file, each exactly as `float` would.

`np.loadtxt` converts one cell at a time. On numbers of 17 digits, or with gaps among them, that takes
three times as long as this module, and five times as long as pandas.
"""

import numpy as np

MARGIN = 24  # bytes that must stand before the first cell, since words are read backwards from a cell's end
MOST_DIGITS = 19  # that fit in 64 bits
_EACH_BYTE = 0x0101010101010101


def read_numbers(
    data: np.ndarray, starts: np.ndarray, points: np.ndarray, ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """(n_cells,) the value of each cell `data[start:end]`, and whether it could be read.

    `points` holds the position of each cell's decimal mark, or its end if it has none. The forms that are
    read are 12, -1.5 and 1.5e-03. The caller takes any other cell to `float`.
    """
    ends, exponents = _split_exponents(data, starts, ends)
    points, negative = np.minimum(points, ends), data.take(starts) == ord("-")
    n_whole, n_decimals = points - starts - negative, np.maximum(ends - points - 1, 0)
    whole, whole_ok = _integers(data, points, n_whole)
    decimals, decimals_ok = _integers(data, ends, n_decimals)

    # -12.50 is -1250 / 10**2.
    powers, shift = 10 ** np.arange(MOST_DIGITS + 1, dtype=np.uint64), n_decimals - exponents
    n_digits = n_whole + n_decimals
    ok = whole_ok & decimals_ok & (n_digits > 0) & ((n_digits <= MOST_DIGITS) | (whole == 0))
    ok &= (shift >= 0) & (shift <= MOST_DIGITS)
    digits = (whole * powers.take(n_decimals, mode="clip") + decimals) * ok
    values = _quotients(digits, powers.astype(np.float64).take(shift, mode="clip"))
    return values * (1 - 2 * negative.view(np.int8)), ok


def _split_exponents(
    data: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray | int]:
    """Where each cell ends without an exponent such as e-03, and that exponent."""
    cells = np.flatnonzero(data.take(ends - 4) | 0x20 == ord("e"))  # the bit makes a capital small
    if len(cells) == 0:
        return ends, 0
    size, ok = _integers(data, ends[cells], np.full(len(cells), 2))
    sign = ord(",") - data[ends[cells] - 3].astype(np.intp)  # in ASCII, the comma lies between + and -
    ok &= (abs(sign) == 1) & (ends[cells] - starts[cells] > 4)
    ends, exponents = ends.copy(), np.zeros(len(ends), dtype=np.intp)
    ends[cells] -= 4 * ok
    exponents[cells] = sign * size.astype(np.intp) * ok
    return ends, exponents


def last_bytes(data: np.ndarray, ends: np.ndarray, counts: np.ndarray, flip: int = 0) -> np.ndarray:
    """(n_cells,) the last `counts` bytes before `ends`, at most eight, as one 64-bit word.

    The last byte is the highest, and those not asked for are 0. Each of the others is XORed with `flip`.
    """
    words: np.ndarray = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))  # the word at every position
    masks = np.array([2**64 - 2 ** (64 - 8 * count) for count in range(9)], dtype=np.uint64)
    return (words[ends - 8] ^ flip * _EACH_BYTE) & masks.take(counts, mode="clip")


def _integers(data: np.ndarray, ends: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(n_cells,) the integers spelled by the `lengths` bytes before `ends`, and whether all are digits."""
    total, above_nine = np.zeros((2, len(ends)), dtype=np.uint64)
    for done in range(0, min(lengths.max(), MOST_DIGITS), 8):
        word = last_bytes(data, ends - done, lengths - done, flip=ord("0"))  # eight digits, one to a byte
        above_nine |= word | (word + (127 - 9) * _EACH_BYTE)  # sets the top bit of any byte above 9
        # Join neighbours: 1 2 3 4 5 6 7 8, then 12 34 56 78, then 1234 5678, then 12345678.
        word = (word * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FF
        word = (word * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFF
        total += (word * (1 + (10_000 << 32)) >> 32) * 10**done
    return total, (above_nine & 128 * _EACH_BYTE == 0) & (lengths <= MOST_DIGITS)


def _quotients(digits: np.ndarray, powers: np.ndarray) -> np.ndarray:
    """(n_cells,) `digits / powers`, rounded once. Below 2**53 both are exact floats, and division does it."""
    rounded = digits.astype(np.float64)
    quotients = rounded / powers
    if digits.max() <= 2**53:
        return quotients
    # Add what the two roundings lost. Halves of 26 bits multiply without error (Dekker's product).
    (a, b), (c, d), product = _halves(quotients), _halves(powers), quotients * powers
    remainder = (rounded - product) - (a * c - product + a * d + b * c + b * d)
    return quotients + (remainder + (digits - rounded.astype(np.uint64)).view(np.int64)) / powers


def _halves(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scaled = values * (2**27 + 1)
    high = scaled - (scaled - values)
    return high, values - high
