"""An operator's directory: its sources, what surrounds it, and its build options."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from ..chips import A2, A5, Chip
from ..errors import InputError

SOCS = {A2: ("ascend910b", "ascend910_93"), A5: ("ascend950", "ascend910_95")}
_OTHER_ARCHITECTURE = {A2: re.compile(r"arch35|regbase|(^|/)v35/"), A5: re.compile(r"(^|/)arch(20|22|32)/")}
_NOT_HOST = {"op_api", "tests", "examples", "op_kernel", "framework"}


def text_of(path: Path) -> str:
    try:
        return path.read_text("utf-8", "replace")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _host_sources(folder: Path) -> list[Path]:
    files = sorted((folder / "op_host").rglob("*.cpp"))
    return [file for file in files if _NOT_HOST.isdisjoint(file.relative_to(folder).parts)]


def socs_of(chip: Chip) -> tuple[str, ...]:
    """The toolkit's names for the chip, the closest first."""
    names = SOCS[chip.architecture]
    return names[::-1] if "910_93" in chip.name else names


@dataclass(frozen=True)
class Tree:
    folder: Path

    @property
    def root(self) -> Path:
        """The top of the repository that it lies in, or failing that its parent."""
        return next((each for each in self.folder.parents[:4] if (each / "common/inc").is_dir()), self.folder.parent)

    @property
    def files(self) -> tuple[Path, ...]:
        parts = (self.folder / part for part in ("op_host", "op_kernel"))
        return tuple(sorted(file for part in parts for file in part.rglob("*") if file.suffix in (".cpp", ".h")))

    def definitions(self) -> list[Path]:
        return [
            file
            for file in _host_sources(self.folder)
            if re.search(r"\bOP_ADD\s*\(|_def\.cpp$", text_of(file) + file.name)
        ]

    def host_includes(self) -> list[Path]:
        common, own = self.root / "common/inc", self.folder / "op_host"
        borrowed = [each / "op_host" for each in self.dependencies()]
        return [own, self.folder / "op_kernel", self.root, common, common / "op_host", self.folder.parent, *borrowed]

    def host_sources(self, architecture: int | None) -> list[Path]:
        """Those of its tiling for an architecture, or with None those of its shape inference."""
        definitions = self.definitions()
        files = [file for file in _host_sources(self.folder) if file not in definitions]
        if architecture is None:
            return [file for file in files if re.search(r"infer_?shape|proto", file.name)]
        return self._for(architecture, [file for file in files if not re.search(r"infer_?shape|proto", file.name)])

    def borrowed_sources(self, architecture: int | None, pattern: str, anywhere: bool = False) -> list[Path]:
        """The host sources that match, in what it depends on or with `anywhere` in all its siblings."""
        folders = sorted(self.folder.parent.iterdir()) if anywhere else self.dependencies()
        files = [file for each in folders if each != self.folder for file in _host_sources(each)]
        files += sorted((self.root / "common/src/op_host").glob("*.cpp"))
        return [file for file in self._for(architecture or A2, files) if re.search(pattern, text_of(file))]

    def _for(self, architecture: int, files: list[Path]) -> list[Path]:
        return [each for each in files if not _OTHER_ARCHITECTURE[architecture].search(str(each).split("op_host/")[-1])]

    def sibling(self, name: str) -> Path | None:
        """The operator of that name, in the same category if there is one."""
        places = [self.folder.parent / name, *sorted(self.root.glob(f"*/{name}"))]
        return next((each for each in places if (each / "op_host").is_dir() or (each / "op_kernel").is_dir()), None)

    def dependencies(self) -> list[Path]:
        names = [name for found in re.findall(r"DEPENDENCIES([a-z0-9_\s]+)", self._cmake()) for name in found.split()]
        return [found for name in dict.fromkeys(names) if (found := self.sibling(name))]

    def kernel_source(self, chip: Chip, stem: str | None) -> Path:
        kernels, stem = self.folder / "op_kernel", stem or self.folder.name
        named = re.findall(r"KERNEL_SRC\s+\"?([^\s\"]+)", self._kernel_options(chip))
        newer = [f"arch35/{stem}.cpp"] if chip.architecture == A5 else []
        for name in (*named, f"{stem}.cpp", *newer, f"arch22/{stem}.cpp"):
            if (kernels / name).is_file():
                return kernels / name
        if len(found := sorted(kernels.glob("*.cpp"))) == 1:
            return found[0]
        raise InputError(f"{kernels} has no {stem}.cpp")

    def auto_sync(self, name: str, chip: Chip) -> bool:
        if found := re.search(r"AUTO_SYNC\s+\"?(\w+)", self._kernel_options(chip)):
            return found[1].lower() in ("true", "on")
        if found := re.search(r"--cce-auto-sync=(\w+)", self._cmake()):
            return found[1] != "off"
        config = self.root / "scripts/kernel/binary_config/ascendc_config.json"
        try:
            rows = json.loads(text_of(config)) if config.is_file() else []
            rows = [row for row in rows if row.get("name") == name]
            for soc in socs_of(chip):
                for row in (row for row in rows if soc in row.get("compute_units", [soc])):
                    setting = row.get("auto_sync", True)
                    return bool(setting.get(soc, True) if isinstance(setting, dict) else setting)
        except (ValueError, AttributeError, TypeError) as error:
            raise InputError(f"{config} is not a list of operators' options: {error}") from None
        return True

    def _cmake(self) -> str:
        files = [self.folder / part / "CMakeLists.txt" for part in (".", "op_host", "op_kernel")]
        return re.sub(r"#.*", "", "\n".join(text_of(file) for file in files if file.is_file()))

    def _kernel_options(self, chip: Chip) -> str:
        calls = re.findall(r"add_kernel_sources\s*\(([^)]*)\)", self._cmake())
        own = [call for soc in socs_of(chip) for call in calls if re.search(rf"\b{soc}\b", call)]
        return next(iter(own or [call for call in calls if "COMPUTE_UNITS" not in call]), "")
