"""Options that several commands share, and their values as the API takes them."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ..chips import DEFAULT_CHIP, load_chip
from ..errors import InputError
from .output import say

if TYPE_CHECKING:
    from ..host.result import Result
    from ..operators.selection import Selection

F = TypeVar("F", bound=Callable[..., Any])


def _together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


soc = click.option(
    "--soc", default=DEFAULT_CHIP, show_default=True, metavar="NAME", help="A chip, or a TOML file of one."
)
verdict = _together(
    click.option("--strict", is_flag=True, help="Exit with 1 on a warning, and 3 if values were not compared."),
    click.option("--ignore", multiple=True, metavar="KIND", help="Count findings of this kind, and no more. Repeats."),
)
save_outputs = click.option(
    "--save-outputs", metavar="DIR", help="Write the inputs, outputs and expected values there."
)
case = _together(
    click.argument("op", required=False),
    click.option(
        "--input",
        "inputs",
        multiple=True,
        metavar="NAME=SHAPE[:DTYPE[:FORMAT]]",
        help="An input, as in x=4x256:float16 or x=@file.npy. Repeats; those that follow from others may be left out.",
    ),
    click.option("--attr", "attrs", multiple=True, metavar="NAME=VALUE", help="An attribute. Repeats."),
    click.option("--cases", metavar="FILE", help="A JSON file of cases, which names the operator itself."),
    click.option("--variant", metavar="NAME", help="A variant of the operator, such as before-fix."),
)
compiler = _together(
    click.option("-D", "macros", multiple=True, metavar="NAME[=VALUE]", help="A macro for C++ sources. Repeats."),
    click.option("-I", "include_dirs", multiple=True, metavar="DIR", help="A folder of C++ headers. Repeats."),
    click.option("--library", "libraries", multiple=True, metavar="DIR", help="A checkout of opbase. Repeats."),
)
directory = _together(
    click.option(
        "--output", "outputs", multiple=True, metavar="NAME=SHAPE[:DTYPE]", help="An output of a C++ operator. Repeats."
    ),
    click.option("--golden", metavar="FILE:FUNCTION", help="What gives a C++ operator's expected values."),
    click.option("--make-inputs", metavar="FILE:FUNCTION", help="What makes valid inputs for a C++ operator."),
    click.option("--auto-sync/--no-auto-sync", default=None, help="Override a C++ operator's build option."),
    click.option("--deterministic", is_flag=True, default=None, help="Ask a C++ operator for deterministic results."),
    compiler,
)


def engine(default: str = "ray") -> Callable[[F], F]:
    return _together(
        click.option("--engine", default=default, show_default=True, metavar="ray|local", help="What runs the cores."),
        click.option("--address", metavar="HOST:PORT", help="Join this Ray cluster instead of using a local one."),
    )


schedule = _together(
    click.option(
        "--streams", type=click.IntRange(min=1), metavar="N", help="Each launch competes with N-1 copies of itself."
    ),
    click.option(
        "--strategy",
        default="adversarial",
        show_default=True,
        metavar="adversarial|random|exhaustive",
        help="Who gets a free core.",
    ),
    click.option("--seed", type=click.IntRange(0, 2**63 - 1), default=0, metavar="N", help="For data, junk and order."),
    click.option(
        "--work-limit",
        type=click.IntRange(min=1),
        metavar="N",
        help="How long a loop may go on before it is a runaway.",
    ),
    click.option("--perf", is_flag=True, default=None, help="Also warn of idle cores."),
    click.option("--replay-dir", default=".", metavar="DIR", help="Where a deadlock's replay file goes."),
)


def given(options: dict[str, Any]) -> Any:
    """The options that have a value, as keywords for the API."""
    return {name: value for name, value in options.items() if value is not None}


def _pairs(flag: str, items: tuple[str, ...]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for item in items:
        name, equals, value = item.partition("=")
        if not equals:
            raise InputError(f"{flag} {item}: expected NAME={'VALUE' if flag == '--attr' else 'SHAPE'}")
        if pairs.setdefault(name.strip(), value) != value:
            raise InputError(f"{flag} {name} is given twice")
    return pairs


def take_compiler(settings: dict[str, Any]) -> Any:
    """Removes the `compiler` options from `settings`. Returns those given, as keywords that hold from any folder."""
    macros = (each.partition("=") for each in settings.pop("macros"))
    taken = {
        "macros": {name: value if equals else "1" for name, equals, value in macros},
        **{name: [str(Path(each).resolve()) for each in settings.pop(name)] for name in ("include_dirs", "libraries")},
    }
    return {name: value for name, value in taken.items() if value}


def take_directory(settings: dict[str, Any]) -> Any:
    """Removes the `directory` options from `settings`. Returns those given, as keywords for `load_operator`."""
    taken = {name: settings.pop(name) for name in ("golden", "make_inputs", "auto_sync", "deterministic")}
    return given(taken | {"outputs": _pairs("--output", settings.pop("outputs")) or None}) | take_compiler(settings)


def take_selection(settings: dict[str, Any]) -> "Selection":
    """Removes the `case`, `directory` and `soc` options from `settings`. Returns the cases that they pick."""
    from ..cases.native_file import Row
    from ..native.build.on_request import expecting
    from ..operators.selection import select

    op, inputs, attrs, cases, variant, soc = map(settings.pop, ("op", "inputs", "attrs", "cases", "variant", "soc"))
    typed = Row("", _pairs("--input", inputs), _pairs("--attr", attrs))
    with expecting((chip := load_chip(soc)).architecture):
        selection = select(op, typed, cases, variant, chip, take_directory(settings))
    for note in selection.notes:
        say("note", note)
    return selection


def on_this_engine(result: "Result") -> "Result":
    """The result, with a replay command that picks the engine as the running command did."""
    from ..host.replay_file import with_replay_options

    context = click.get_current_context()
    defaults = {each.name: each.default for each in context.command.params}
    chosen = [name for name in ("engine", "address") if context.params[name] not in (None, defaults[name])]
    return with_replay_options(result, [word for name in chosen for word in (f"--{name}", context.params[name])])


def command_line(*dropped: str, before: int = 0) -> tuple[str, ...]:
    """The running command for findings to quote: without its reports, the `dropped` options and `before` last words."""
    typed = click.get_current_context().obj
    words, kept = iter(typed[: len(typed) - before]), ["devicesim"]
    for word in words:
        if word in (*dropped, "--report", "--trace"):
            next(words, None)
        elif word.partition("=")[0] not in (*dropped, "--report", "--trace", "--json", "-m", "--"):
            kept.append(word)
    return tuple(kept)
