"""`unregistered-tiling-key` and `tiling-layout-mismatch`: someone reads the host's bytes with another struct."""

from ..findings import Finding, Kind, Site
from .layouts import layout_difference
from .structs import StructRegistry, TilingStruct
from .templates import Tiling


def check_registration(operator: str, registry: StructRegistry, tiling: Tiling) -> Finding | None:
    written, registered = tiling.struct, registry.lookup(tiling.key)
    if written is None or (difference := layout_difference(written, registered)) is None:
        return None
    sites = (tiling.data_site,) if tiling.data_site else ()
    fix = f"register {written.name} for key {tiling.key}"
    if tiling.key in registry.by_key:
        message = f"{operator}, key {tiling.key}: the host writes {written}, and the key is registered as {registered}"
        return Finding(
            Kind.TILING_LAYOUT_MISMATCH, message, sites, details=tuple(difference.table(("host", "registry"))), fix=fix
        )
    message = f"{operator}, key {tiling.key}: the host writes {written}, and the registry falls back to {registered}"
    dump = ", ".join(f"{name} = {value}" for name, value in registered.unpack(tiling.data).items())
    details = (
        f"an exception dump would show: {dump:.400}",
        f"a static-shape build would decode them that way too, and bounds checks would expect {registered.size} bytes",
    )
    return Finding(Kind.UNREGISTERED_TILING_KEY, message, sites, details=details, fix=fix)


def check_read(written: TilingStruct, read: TilingStruct, site: Site) -> Finding | None:
    """A kernel may read only the front of what the host wrote, but what it reads must be in its place."""
    difference = layout_difference(written, read)
    if difference is None or difference.row == len(list(read.leaves())):
        return None
    message = f"the kernel reads the host's {written} as {read}; they differ {difference.summary}"
    details = tuple(difference.table(("host", "kernel")))
    return Finding(
        Kind.TILING_LAYOUT_MISMATCH, message, (site,), details=details, fix="make the kernel's struct match the host's"
    )
