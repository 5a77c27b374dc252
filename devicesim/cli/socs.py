import click

from ..chips import built_in_chips, load_chip
from .output import Outcome, reporting


@click.command()
@click.option("--soc", metavar="NAME", help="Show only this chip, or this TOML file of one.")
@reporting
def socs(soc: str | None) -> Outcome:
    """List the chips."""
    from ..report import as_json, listings

    chips = [load_chip(soc)] if soc else list(built_in_chips().values())
    return Outcome({"socs": [as_json.chip(each) for each in chips]}, lambda out: listings.show_chips(out, chips))
