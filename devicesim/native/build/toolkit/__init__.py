"""What the real toolkit has, whether or not we do: the names that it declares, and its headers."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path

# Headers of the toolkit's other packages, and of the libraries that its build supplies. Their names are not listed.
_OTHER_HEADER = re.compile(
    r"(adv_api|basic_api|simt_api|micro_api|reg_compute|c_api|lib|impl|graph|exe_graph|register|platform|tiling"
    r"|op_host/util|op_kernel|op_common|opdev|aclnn\w*|acl|torch\w*|ATen|pybind11|nlohmann|util|utils|runtime|base"
    r"|ascendc|kernel_tiling|ge|hccl)/|op_\w+_context_builder\.h"
)
_ACL_NAME = re.compile(r"acl(rt|rtc|nn|mdl|op|prof|dvpp|tdt)?[A-Z]\w*|ACL_[A-Z]\w+")  # its runtime is a package apart
_OPBASE_HEADER = re.compile(
    r"((pkg_inc/)?op_common/)?(atvoss/.*|op_kernel/load_store_utils\.h|(op_host/)?util/(fp16|bfloat16)\.h)"
)


def _listed(file: str, ending: str) -> Iterator[tuple[str, str]]:
    """Each word of the file, after the heading that it stands under."""
    heading = ""
    for word in re.sub("#.*", "", Path(__file__).with_name(file).read_text()).split():
        if word.endswith(ending):
            heading = word.removesuffix(ending)
        else:
            yield heading, word


@functools.cache
def _names() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for namespace, name in _listed("names.txt", "::"):
        found.setdefault(name, []).append(namespace)
    return found


@functools.cache
def _headers() -> list[str]:
    return [f"/{folder}/{name}" for folder, name in _listed("headers.txt", "/")]


def namespaces_of(name: str) -> list[str]:
    """Those in which the toolkit declares it; the global one is empty."""
    return [""] if _ACL_NAME.fullmatch(name) else _names().get(name, [])


def is_listed(header: str) -> bool:
    """Whether we know all that it declares. A bare name such as `utils.h` is more likely the user's own."""
    plain = header.removeprefix("lib/").removeprefix("ascendc/")
    return ("/" in header or header.startswith(("kernel_", "asc_"))) and any(
        each.endswith(f"/{plain}") for each in _headers()
    )


def is_opbases(header: str) -> bool:
    return bool(_OPBASE_HEADER.fullmatch(header))


def has_header(header: str) -> bool:
    return is_opbases(header) or bool(_OTHER_HEADER.match(header)) or is_listed(header)
