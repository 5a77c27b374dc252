"""Compiling a preprocessed source without parsing the kernel language again, which is most of the work for a small one.

What is precompiled is the very text that the source begins with, so no macro or search path can make it stale.
"""

import contextlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from ...dependencies import digest
from . import cache
from .text import quoted
from .toolchain import INCLUDE
from .workshop import CompileError, Workshop, compiler_identity

_PRELUDE_BEGINS = '# 1 "<toolkit>" 1\n'
_LANGUAGE_BEGINS = f'\n# 1 "{quoted(str(INCLUDE))}/devicesim/kernel/kernel.h" 1\n'
_IN_THE_PRELUDE = re.compile(r'\n# (\d+) "<toolkit>"( 2)?(?=\n)')
_MARKER_AND_GAP = re.compile(r'\n# \d+ "<toolkit>"(?:( 2)|(?=\n))\s*(?=\n)')
_REJECTED = re.compile(r"\bPCH\b|precompiled header")


def compile_text(shop: Workshop, flags: Sequence[str], text: str, product: Path, style: Sequence[str] = ()) -> None:
    """The product is an object, or assembly if its name ends in `.s`. Flags in `style` change only its comments."""
    stage = "-S" if product.suffix == ".s" else "-c"

    def run(source: str) -> None:
        shop.run("g++", *flags, *style, "-x", "c++-cpp-output", stage, "-", "-o", product, stdin=source)

    try:
        run(shortened(shop, flags, text))
    except CompileError as error:
        if not _REJECTED.search(str(error)):  # as it is when a script that stands for g++ has turned to another
            raise
        run(text)


def shortened(shop: Workshop, flags: Sequence[str], text: str) -> str:
    """With a precompiled header in place of all up to the end of the kernel language, if it has that."""
    prelude, language = text.find(_PRELUDE_BEGINS), text.find(_LANGUAGE_BEGINS)
    if not 0 < prelude < language or not (end := _IN_THE_PRELUDE.search(text, language)):
        return text
    start = prelude + len(_PRELUDE_BEGINS)
    # The prelude's own lines move with the number of macros that it defines.
    header = _MARKER_AND_GAP.sub(
        lambda found: '\n# 1 "<toolkit>" 2' if found[1] else "",
        f'# 1 "<toolkit>"\n{text[start : end.end()].lstrip()}\n',
    )
    with contextlib.suppress(CompileError):  # the whole source will say why
        path, (name, _, opening) = _precompiled(shop, flags, header), text[:start].partition("\n")
        pragma = f'#pragma GCC pch_preprocess "{quoted(str(path))}"'
        return f'{name}\n{pragma}\n{opening}# {end[1]} "<toolkit>"{text[end.end() :]}'
    return text


def _precompiled(shop: Workshop, flags: Sequence[str], header: str) -> Path:
    def make() -> bytes:
        source, product = shop.lay_out({"language.h": header}) / "language.h", shop.new_path(".gch")
        shop.run("g++", *flags, "-fpreprocessed", "-x", "c++-header", source, "-o", product)
        return product.read_bytes()

    return cache.remembered_as_given((compiler_identity(), flags, digest(os.fsencode(header))), ".gch", make)
