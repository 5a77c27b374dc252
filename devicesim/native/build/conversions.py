"""Making a kernel's casts from floats to integers saturate, and take NaN as 0, as a device's do.

Arm's instructions do so already. x86's give the lowest signed value, so each is rewritten in the assembly, where a
branch is no basic block of the kernel's. A type of under 32 bits takes the low bits of an int32 (inferred).
"""

import platform
import re
from collections.abc import Callable
from enum import Enum

FLAGS = ("-ffixed-xmm15",) if platform.machine() == "x86_64" else ()  # the rewritten instructions use it

_CONVERSION = re.compile(r"\tcvtt(?P<real>s[sd])2si[lq]?\t(?P<source>.*), (?P<result>%\w+)\n")
_WIDE_CONVERSION = re.compile(r"\tcvtts[sd]2siq\t")
# x86 converts to signed types only. For a uint64, g++ jumps away with what is too large for an int64. For a uint32,
# it converts into a temporary and uses half of that, which only the names in its comments show.
_ANNOTATED_CONVERSION = re.compile(
    r"(?P<jump>\tjnb\t.*\n(?:\tmov.*\n)*)?"
    r"\tcvtts[sd]2si(?P<wide>q)?l?\t.*?(?:, (?P<temporary>tmp\d+))?\n"
    r"(?P<kept_whole>(?:#.*\n|\t\.loc .*\n)*\tmovq\t.*# (?P=temporary),)?"
)
_LIMITS = "\t.section .rodata\n.Ldevicesim_zero:\n\t.quad 0\n.Ldevicesim_highest_uint32:\n\t.quad 0xffffffff\n"

# Only the lowest value overflows when 1 is taken from it. It becomes the highest if the float is positive, or 0 if NaN.
_SATURATING = """\
\tmov{real}\t{source}, %xmm15
\tcvtt{real}2si\t%xmm15, {result}
\tcmp\t$1, {result}
\tjno\t2f
\tucomi{real}\t.Ldevicesim_zero(%rip), %xmm15
\tjbe\t1f
\tnot\t{result}
1:\tjnp\t2f
\txor\t{result}, {result}
2:
"""
_AT_LEAST_ZERO = "\ttest\t{result}, {result}\n\tcmovs\t.Ldevicesim_zero(%rip), {result}\n"
_AT_MOST_32_BITS = (
    "\tcmp\t.Ldevicesim_highest_uint32(%rip), {result}\n\tcmova\t.Ldevicesim_highest_uint32(%rip), {result}\n"
)


class _Target(Enum):
    """The type that a conversion is for, and the code that takes its place."""

    SIGNED = _SATURATING
    UINT64 = _SATURATING + _AT_LEAST_ZERO
    UINT32 = _SATURATING + _AT_LEAST_ZERO + _AT_MOST_32_BITS


def saturating(assembly: str, annotated: Callable[[], str]) -> str:
    """`annotated` compiles the same code with -fverbose-asm. Few kernels need that."""
    if "\tcvtts" not in assembly:
        return assembly
    conversions = _ANNOTATED_CONVERSION.finditer(annotated() if _WIDE_CONVERSION.search(assembly) else assembly)
    targets = map(_target_of, conversions)
    return _CONVERSION.sub(lambda found: next(targets).value.format_map(found), assembly) + _LIMITS


def _target_of(conversion: re.Match[str]) -> _Target:
    if not conversion["wide"]:
        return _Target.SIGNED
    if conversion["jump"]:
        return _Target.UINT64
    return _Target.UINT32 if conversion["temporary"] and not conversion["kept_whole"] else _Target.SIGNED
