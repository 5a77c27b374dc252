"""Telling a name that our headers lack, which is `unsupported`, from a mistake in the user's source."""

import re

from ...errors import DevicesimError, InputError, UnsupportedError
from ...findings import Site
from .sdk import LACKING

_SPACES = r"(?:AscendC|gert|ge|fe|ops|platform_ascendc|Ops::Base)\b"
_QUALIFIED = [
    rf"'(?P<name>\w+)' is not a member of '(?P<scope>{_SPACES}[\w:]*)",
    rf"'(?P<name>\w+)' in namespace '(?P<scope>{_SPACES}[\w:]*)' does not name",
    rf"'(?:const )?(?:class|struct) (?P<scope>{_SPACES}[\w:]*).*has no member named '(?P<name>\w+)'",
    rf"'(?P<scope>{_SPACES})::(?P<name>\w+)' has not been declared",
]
_BARE = r"'(\w+)' (?:was not declared|has not been declared|does not name a|is not a namespace|that depend on a templ)"
_TOOLKIT_HEADER = re.compile(
    r"(atvoss|adv_api|basic_api|simt_api|micro_api|reg_compute|c_api|lib|impl|graph|exe_graph|register|platform|tiling"
    r"|op_host/util|op_kernel|op_common|opdev|aclnn\w*|acl|torch\w*|ATen|pybind11|nlohmann|util|utils|runtime|base|ascendc)/|kernel_\w+\.h"
)
_OUR_CALL = r"no matching function for call to '(?:AscendC::[\w:<>, ]*?)?(\w+)[<(]"
_MOST_LINES = 40


def missing_header(output: str) -> str | None:
    found = re.search(r"fatal error: (.+): No such file", output)
    return found[1] if found else None


def is_toolkits(header: str) -> bool:
    return bool(_TOOLKIT_HEADER.match(header))


def refusal(output: str, ours: tuple[str, ...]) -> DevicesimError:
    """`ours` holds the folders of our own headers."""
    errors = list(re.finditer(r"^(.+?):(\d+):\d+: (?:fatal )?error: (.*)", output, re.MULTILINE))
    for number, error in enumerate(errors):
        notes = output[error.end() : errors[number + 1].start() if errors[number + 1 :] else None]
        if what := _lacking(error[3], notes, ours):
            return UnsupportedError(f"{what} is not supported in C++", Site(error[1], int(error[2])))
    if found := re.search(r"Bytes<\w+>::operator T.*?with T = (.*?);.*? size = (\d+)(?s:.*)has another size", output):
        return InputError(f"a struct of {found[2]} bytes is given for a parameter of type {found[1]}, of another size")
    lines = output.strip().splitlines()
    more = [f"and {len(lines) - _MOST_LINES} more lines"] if len(lines) > _MOST_LINES else []
    return InputError("\n".join(["the source does not compile:", *lines[:_MOST_LINES], *more]))


def _lacking(message: str, notes: str, ours: tuple[str, ...]) -> str | None:
    if (header := missing_header(f"fatal error: {message}")) and is_toolkits(header):
        return f"the header {header}"
    for pattern in _QUALIFIED:
        if found := re.search(pattern, message):
            return f"{found['scope']}::{found['name']}"
    if (found := re.search(_BARE, message)) and LACKING.fullmatch(found[1]):
        return found[1]
    # We cannot tell a wrong call from an overload that we lack, so the compiler's own words go with it.
    if (found := re.match(_OUR_CALL, message)) and re.search(
        rf"^(?:{'|'.join(map(re.escape, ours))}).*candidate", notes, re.M
    ):
        return f"this form of {found[1]} ({message.partition(' to ')[2].replace('AscendC::', ''):.200})"
    return None
