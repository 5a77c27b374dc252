"""Compiling a source, and recording exactly what the compiler read or would have read had it been there."""

import functools
import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ...dependencies import Aspect, Dependencies, Fact, content_of, digest, is_installed, record
from ...errors import InputError, MachineError, UnsupportedError
from . import cache, toolkit
from .diagnostics import missing_header, refusal
from .workshop import CompileError, Workshop, environment_includes

HERE = Path(__file__).parents[1]
INCLUDE = HERE / "include"
LANGUAGE = ("-std=gnu++20", "-w", "-fpermissive", "-Wno-narrowing", "-fmax-errors=20", "-ftrack-macro-expansion=0")

_ATTEMPTS = 4
_QUOTED_NAME = re.compile(rb'include\w*\s*\(?\s*"([^"\n]+)"')
_ASKED_FOR = re.compile(rb'__has_include\w*\s*\(\s*["<]([^">\n]+)')
_PLAIN_PATH = re.compile(r"(?:/[^/.][^/]*)+")  # most are, and pathlib is slow
_COMPUTED = re.compile(rb"#\s*include\s+[A-Za-z_]")


def compile_source(shop: Workshop, source: Path, flags: Sequence[object], includes: Sequence[Path] = ()) -> bytes:
    """What g++ makes of it. If a file is saved meanwhile, nobody knows which text it got, so it starts again."""
    product, rules = shop.new_path(), shop.new_path(".d")
    arguments = [*flags, *(f"-I{each}" for each in includes), "-MD", "-MF", rules, "-MT", "product", source]
    searched = [*includes, *environment_includes(), Path("/usr/local/include")]
    before: dict[str, int | None] = {}
    for _ in range(_ATTEMPTS):
        started = time.time_ns()
        shop.run("g++", *arguments, "-o", product)
        read = _files_in(rules.read_bytes())
        seen = _lasting(_looked_at(read, searched), shop.folder)
        stamps = {fact.subject: _last_change(fact.subject) for fact, state in seen.items() if state}
        unsteady = [each for each, stamp in stamps.items() if stamp != before.get(each) and _since(stamp, started)]
        unsteady += [each for each in read if _last_change(each) is None]
        if not unsteady:
            record(seen)
            return product.read_bytes()
        before = stamps
    raise MachineError(f"{unsteady[0]} changed during each of {_ATTEMPTS} attempts to compile {source.name}")


def _files_in(rule: bytes) -> list[str]:
    """Those of a rule for make. g++ escapes only a space, a tab, `#` and `$`."""
    words = re.split(rb"(?<!\\) +", rule.removesuffix(b"\n").replace(b" \\\n ", b" "))[1:]
    plain = (re.sub(rb"(\\*)\1\\([ \t])|\\(#)|\$(\$)", rb"\1\2\3\4", word) for word in words)
    here = Path.cwd()
    return [name if _PLAIN_PATH.fullmatch(name) else str(here / name) for name in map(os.fsdecode, plain)]


def _looked_at(read: Sequence[str], searched: Sequence[Path]) -> Dependencies:
    """The files, and each place where a new header would be found before one of them, or by `__has_include`."""
    seen, folders = Dependencies(), [f"{each}/" for each in dict.fromkeys(searched)]
    names = {name for file in read for name in _possible_names(file, folders)}
    places: list[str] = []
    for file in read:
        if is_installed(file):
            fact = Fact(Aspect.CONTENT, file)
            seen[fact] = fact.now()
            continue
        try:
            text = content_of(file)
        except OSError:
            continue
        seen[Fact(Aspect.CONTENT, file)] = digest(text)
        quoted, asked = ({*map(os.fsdecode, each.findall(text))} for each in (_QUOTED_NAME, _ASKED_FOR))
        # A name in quotes is looked for beside the file first, and any name may be what a macro stands for.
        beside = Path(file).parent
        places += [str(beside / name) for name in (names if _COMPUTED.search(text) else quoted)]
        names |= asked | {name for name in quoted if name.startswith(".")}
    is_there = functools.cache(os.path.exists)
    for folder in folders:
        # One look at a folder that is absent stands for all the names in it.
        tops = {name: folder + name.partition("/")[0] for name in names} if is_there(folder) else {"": folder[:-1]}
        places += {folder + name if is_there(top) else top for name, top in tops.items()}
    for place in sorted(set(places).difference(read)):
        fact = Fact(Aspect.PRESENCE, place)
        seen[fact] = fact.now()
    return seen


def _possible_names(file: str, folders: Sequence[str]) -> Iterator[str]:
    """What an #include may have called it."""
    yield from (file.removeprefix(folder) for folder in folders if file.startswith(folder))
    if system := re.fullmatch(r"/usr/.*?include/(?:\w+-linux-\w+/)?(?:c\+\+/[\d.]+/)?(.*)", file):
        yield system[1]


def _lasting(seen: Dependencies, workshop: Path) -> Dependencies:
    """Without the workshop's own files, which the recipe stands for. Its links lead to the user's."""

    @functools.cache
    def real(path: str) -> str:
        folder, _, name = path.rpartition("/")
        if not folder or os.path.islink(path):  # noqa: PTH114 (there are hundreds)
            return os.path.realpath(path)
        if name in ("", ".", ".."):
            return os.path.normpath(f"{real(folder).rstrip('/')}/{name}")
        return f"{real(folder).rstrip('/')}/{name}"

    kept, own = Dependencies(), str(workshop)
    caches = str(workshop.parent), real(str(workshop.parent))
    for fact, state in seen.items():
        path = fact.subject
        if path.startswith(own):  # most are places where nothing is, thousands in a few folders
            folder, _, name = path.rpartition("/")
            path = real(path) if state else f"{real(folder)}/{name}"
        if not path.startswith(caches):
            kept[fact if path is fact.subject else fact._replace(subject=path)] = state
    return kept


def _last_change(path: str) -> int | None:
    """Unlike the time of modification, no program can set this back."""
    try:
        return max(os.stat(path).st_ctime_ns, os.lstat(path).st_ctime_ns)  # noqa: PTH116 (there are hundreds)
    except OSError:
        return None


def _since(stamp: int | None, started: int) -> bool:
    """A file system's clock lags by a tick, and some count only whole seconds."""
    return stamp is None or stamp >= started - (20_000_000 if stamp % 10**9 else 2 * 10**9)


def first_cause(error: CompileError, lacking: Iterable[CompileError]) -> CompileError:
    """After a header has been left out, an error that names no missing API is blamed on that header.

    But not on one whose names are all known. Opbase's go first, since nothing else matters until it is there.
    """
    suspects = {header: each for each in lacking if not toolkit.is_listed(header := missing_header(str(each)) or "")}
    opbase = [each for header, each in suspects.items() if toolkit.is_opbases(header)]
    errors = re.findall(r"(?m)^\S.*error:.*", str(error))
    first = explained(CompileError("".join(errors[:1])))
    named = first.what.split()[0] if isinstance(first, UnsupportedError) else ""
    if opbase and (not named or named.startswith("Ops::Base") or "Ops::Base" in toolkit.namespaces_of(named)):
        return opbase[0]
    return next(iter(suspects.values()), error) if isinstance(explained(error), InputError) else error


def explained(error: CompileError) -> Exception:
    return refusal(str(error), (str(HERE), str(cache.folder())))
