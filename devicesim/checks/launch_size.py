"""`invalid-instruction`: a mixed kernel with more blocks than the chip has AI cores."""

from ..findings import Finding, Kind
from ..scheduler.launch import Launch
from ..scheduler.state import LaunchObserver


class LaunchSize(LaunchObserver):
    def launch_started(self, launch: Launch) -> None:
        kernel, site = launch.kernel, launch.provenance.batch_site
        if all(launch.group) and kernel.block_dim > kernel.chip.ai_cores:
            message = (
                f"{kernel.name} is a {kernel.kernel_type.name} kernel with block dim {kernel.block_dim}; "
                f"that must not exceed the {kernel.chip.ai_cores} AI cores of {kernel.chip.name}"
            )
            self.run.log.add(Finding(Kind.INVALID_INSTRUCTION, message, (site,) if site else ()))
