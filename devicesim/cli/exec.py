import contextlib
import sys
from pathlib import Path
from typing import Any

import click

from ..errors import InputError
from . import options
from .debug import debugging
from .output import FAULT, Outcome, exit_status, reporting


@click.command("exec", context_settings={"allow_interspersed_args": False})
@click.argument("script", metavar="PROGRAM")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[ARG]...")
@click.option("-m", "is_module", is_flag=True, help="PROGRAM is a Python module, as in -m pytest.")
@click.option("--soc", metavar="NAME", help="A chip, or a TOML file of one. By default, the program's own choice.")
@click.option("--replay", metavar="FILE", help="Follow this recorded schedule, with its chip, seed, streams and limit.")
@options.compiler
@options.schedule
@options.engine("local")
@options.verdict
@debugging
@reporting
def exec_(
    script: str,
    arguments: tuple[str, ...],
    is_module: bool,
    soc: str | None,
    replay: str | None,
    replay_dir: str,
    strict: bool,
    ignore: tuple[str, ...],
    **settings: Any,
) -> Outcome:
    """Run a C++ or pyasc program unchanged, and check its kernels.

    PROGRAM is a .asc, .cpp or .py file, a folder with a CMakeLists.txt, or an operator's gtest file or its folder.
    Findings go to standard error.
    """
    from ..chips import load_chip
    from ..host.session import Settings
    from ..host.silencing import kinds_named
    from ..programs.child import Script
    from ..programs.script import replay_script, run_script
    from ..report import as_json, terminal

    program, kinds, run = Script(script, arguments, is_module), kinds_named(ignore), None
    for_compiler = options.take_compiler(settings)
    if not is_module and _is_cpp(Path(script)):
        from ..native.program.command import Compiler

        compiler = Compiler(**for_compiler)
        program, run = Script(script, arguments, options=compiler.words), compiler.run
    elif for_compiler:
        raise InputError(f"-D, -I and --library are for C++ programs, and {script} is none")
    own_words = options.command_line("--streams", "--strategy", "--replay", before=len(arguments) + 1)
    operands = program.words[len(program.options) :]
    chosen = Settings(load_chip(soc) if soc else None, command=(*own_words, *operands), **options.given(settings))
    if replay:
        ran = replay_script(program, chosen, Path(replay), run)
    else:
        ran = run_script(program, chosen, Path(replay_dir), run)
    result = options.on_this_engine(ran.reported(kinds))
    with contextlib.suppress(OSError):  # the reports and the status still tell
        terminal.show_result(terminal.Terminal(sys.stderr), result)
    status = exit_status([result], strict) or (FAULT if ran.exit_code else 0)
    return Outcome(as_json.result(result) | {"program_exit_code": ran.exit_code}, lambda out: None, status)


def _is_cpp(target: Path) -> bool:
    from ..trees.files import PROGRAM_SUFFIXES

    if target.is_dir():
        return not (target / "__main__.py").is_file()
    return target.suffix.lower() in PROGRAM_SUFFIXES
