"""An operator's tiling in C++ as a `Template`."""

from typing import TYPE_CHECKING

from ...cases.case import Case
from ...errors import InputError
from ...findings import Site
from ...tiling import Template
from ...tiling.templates import TilingFailed
from .completion import why
from .kernels import layout

if TYPE_CHECKING:
    from .directory import Directory


def _site(place: tuple[str, int], role: str) -> Site | None:
    return Site(*place, role) if place[1] else None


def template_of(directory: "Directory") -> type[Template]:
    class HostTiling(Template):
        def compute(self) -> None:
            context, definition = self.context, directory.definition
            case = Case(context.inputs, context.outputs, context.attributes)
            self.answer = answer = directory.ask("tile", case, context.chip)
            if not answer:
                raise InputError(f"no source for {context.chip.name} has IMPL_OP_OPTILING({definition.name})")
            if "failure" in answer:
                raise TilingFailed(why(answer))
            context.data, context.struct = bytes(answer["data"]), answer["written"] and layout(answer["written"])
            context.host_answer = answer
            context.data_site = _site(answer["saved_at"], "tiling data written")

        def workspace_bytes(self) -> int:
            return int(self.answer["workspace"])

        def post_tiling(self) -> None:
            self.context.set_block_dim(self.answer["block_dim"])
            self.context.set_schedule_mode(self.answer["mode"])
            self.context.block_dim_site = _site(self.answer["block_dim_at"], "block dim set")

        def tiling_key(self) -> int:
            return int(self.answer["key"])

    return HostTiling
