"""Numbers and memory in plain Python, from the documented rules. It shares no code with devicesim or NumPy."""

import functools
import math
from fractions import Fraction

# Bits of exponent and of fraction.
FLOATS = {
    "float16": (5, 10), "bfloat16": (8, 7), "float32": (8, 23), "float64": (11, 52),
    "float8_e5m2": (5, 2), "float8_e4m3fn": (4, 3),
}  # fmt: skip
JUNK = None


@functools.cache
def size_of(dtype):
    return (sum(FLOATS[dtype]) + 1) // 8 if dtype in FLOATS else int(dtype.lstrip("uint")) // 8


def limits(dtype):
    bits = 8 * size_of(dtype)
    return (0, 2**bits - 1) if dtype.startswith("u") else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def to_whole(number, mode):
    """Round a finite int, float or Fraction to an int."""
    numerator, denominator = number.as_integer_ratio()
    below, rest = divmod(numerator, denominator)
    if rest == 0 or mode == "FLOOR":
        return below
    if mode == "CEIL":
        return below + 1
    if mode == "TRUNC":
        return below + (numerator < 0)
    if mode == "ODD":
        return below | 1
    if 2 * rest != denominator:
        return below + (2 * rest > denominator)
    return below + (numerator > 0 if mode == "ROUND" else below % 2)


def _infinity(dtype):
    """The bits after the largest finite number's. In float8_e4m3fn, which has no infinity, they are NaN."""
    exponent, fraction = FLOATS[dtype]
    return 0x7F if dtype == "float8_e4m3fn" else (2**exponent - 1) << fraction


def encode(dtype, number, mode="RINT"):
    """The element's bits. Integers wrap."""
    if dtype not in FLOATS:
        return number % 2 ** (8 * size_of(dtype))
    exponent, fraction = FLOATS[dtype]
    if number != number:
        return 2 ** (exponent + fraction) - 1
    negative = math.copysign(1, number) < 0
    sign = negative << (exponent + fraction)
    if number == 0 or math.isinf(number):
        return sign | (_infinity(dtype) if number else 0)
    numerator, denominator = abs(number).as_integer_ratio()  # the denominator is a power of two
    least = 2 - 2 ** (exponent - 1)
    power = max(numerator.bit_length() - denominator.bit_length(), least)
    mode = {"FLOOR": "CEIL", "CEIL": "FLOOR"}.get(mode, mode) if negative else mode
    steps = Fraction(numerator << max(fraction - power, 0), denominator << max(power - fraction, 0))
    bits = ((power - least) << fraction) + to_whole(steps, mode)
    return sign | min(bits, _infinity(dtype) - (mode in ("FLOOR", "TRUNC", "ODD")))


def decode(dtype, bits):
    if dtype not in FLOATS:
        return bits - 2 ** (8 * size_of(dtype)) * (bits > limits(dtype)[1])
    exponent, fraction = FLOATS[dtype]
    negative, rest = divmod(bits, 2 ** (exponent + fraction))
    field, digits = divmod(rest, 2**fraction)
    if rest >= _infinity(dtype):
        size = math.nan if digits else math.inf
    else:
        size = math.ldexp(digits + (2**fraction if field else 0), max(field, 1) + 1 - 2 ** (exponent - 1) - fraction)
    return -size if negative else size


def rounded(dtype, number, mode="RINT"):
    return JUNK if number is JUNK else decode(dtype, encode(dtype, number, mode))


def converted(dtype, number, mode):
    """What cast makes of a number."""
    if dtype in FLOATS:
        return rounded(dtype, number, mode)
    low, high = limits(dtype)
    return 0 if number != number else to_whole(max(low, min(high, number)), mode)


def saturated(dtype, number):
    if dtype not in ("float16", "bfloat16") or number is JUNK:
        return number
    most = decode(dtype, _infinity(dtype) - 1)
    return 0.0 if number != number else max(-most, min(most, number))


def on_defined(function, *numbers):
    return JUNK if JUNK in numbers else function(*numbers)


def larger(a, b):
    return math.nan if a != a or b != b else max(a, b)


def smaller(a, b):
    return math.nan if a != a or b != b else min(a, b)


class Memory:
    """Bytes, and for each the bits that are junk."""

    def __init__(self, data):
        self.data = bytearray(data)
        self.junk = bytearray(len(data))
        self._loose = {}
        self.estimates = {}  # the types of the elements that may be off by 2 ** -9 before they are rounded

    def read(self, at, length):
        assert 0 <= at <= len(self.data) - length
        return self.data[at : at + length], self.junk[at : at + length]

    def write(self, at, data, junk=None):
        assert 0 <= at <= len(self.data) - len(data)
        self.data[at : at + len(data)] = data
        self.junk[at : at + len(data)] = junk or bytes(len(data))
        self._loose.pop(at, None)

    def spoil(self, at, length):
        self.write(at, bytes(length), b"\xff" * length)

    def get(self, dtype, at):
        data, junk = self.read(at, size_of(dtype))
        return JUNK if any(junk) else decode(dtype, int.from_bytes(data, "little"))

    def put(self, dtype, at, number, either_zero=False):
        """No document gives the bits of a NaN, or the sign of the larger of two zeros."""
        if number is JUNK:
            self.spoil(at, size_of(dtype))
            return
        self.write(at, encode(dtype, number).to_bytes(size_of(dtype), "little"))
        if number != number or (either_zero and number == 0):
            self._loose[at] = dtype

    def bit(self, at, index):
        byte, place = at + index // 8, index % 8
        return JUNK if self.junk[byte] >> place & 1 else self.data[byte] >> place & 1

    def put_bit(self, at, index, bit):
        byte, weight = at + index // 8, 1 << index % 8
        self.data[byte] = self.data[byte] & ~weight | (weight if bit else 0)
        self.junk[byte] = self.junk[byte] & ~weight | (weight if bit is JUNK else 0)

    def differences(self, actual):
        """The first few defined bytes in which `actual` differs, each as address, expected and actual."""
        other = Memory(actual)
        for at, dtype in self._loose.items():
            ours, theirs = self.get(dtype, at), other.get(dtype, at)
            if ours == theirs or (ours != ours and theirs != theirs):
                other.write(at, self.read(at, size_of(dtype))[0])
        for at, dtype in self.estimates.items():
            ours, theirs = self.get(dtype, at), other.get(dtype, at)
            if ours is not JUNK and math.isfinite(ours) and ours:
                steps = abs(encode(dtype, ours) - encode(dtype, theirs))
                if steps <= 2 ** (FLOATS[dtype][1] - 8) + 1:
                    other.write(at, self.read(at, size_of(dtype))[0])
        ours, theirs, junk = (int.from_bytes(each) for each in (self.data, other.data, self.junk))
        if not (ours ^ theirs) & ~junk:
            return []
        rows = enumerate(zip(self.data, other.data, self.junk, strict=True))
        return [(at, ours, theirs) for at, (ours, theirs, junk) in rows if (ours ^ theirs) & ~junk][:8]
