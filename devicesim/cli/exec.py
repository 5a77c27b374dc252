import contextlib
import sys
from pathlib import Path
from typing import Any

import click

from . import options
from .output import FAULT, Outcome, exit_status, reporting


@click.command("exec", context_settings={"allow_interspersed_args": False})
@click.argument("script")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[ARG]...")
@click.option("-m", "is_module", is_flag=True, help="SCRIPT is a module, as in -m pytest.")
@click.option("--soc", metavar="NAME", help="A chip, or a TOML file of one. By default, the program's own choice.")
@click.option("--replay", metavar="FILE", help="Follow this recorded schedule, with its chip, seed and streams.")
@options.schedule
@options.engine("local")
@options.verdict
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
    """Run a pyasc program unchanged, and check its kernels. Findings go to standard error."""
    from ..chips import load_chip
    from ..host.session import Settings
    from ..host.silencing import kinds_named
    from ..programs.child import Script
    from ..programs.script import replay_script, run_script
    from ..report import as_json, terminal

    program, kinds = Script(script, arguments, is_module), kinds_named(ignore)
    own_words = options.command_line("--streams", "--strategy", "--replay", before=len(arguments) + 1)
    chosen = Settings(load_chip(soc) if soc else None, command=(*own_words, *program.words), **options.given(settings))
    ran = replay_script(program, chosen, Path(replay)) if replay else run_script(program, chosen, Path(replay_dir))
    result = options.on_this_engine(ran.reported(kinds))
    with contextlib.suppress(OSError):  # the reports and the status still tell
        terminal.show_result(terminal.Terminal(sys.stderr), result)
    status = exit_status([result], strict) or (FAULT if ran.exit_code else 0)
    return Outcome(as_json.result(result) | {"program_exit_code": ran.exit_code}, lambda out: None, status)
