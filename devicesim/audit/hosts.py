"""The toolkit's part in a tiling: it calls the tiling function, tries templates and names the chip."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from ..trees.targets import SYNONYMS, Target, marked_regbase
from .declarations import Constant, Function, Place
from .objects import Frame, Instance, instances
from .program import ParsedSources, nearest
from .registrations import Reference, Registration, attachment_name
from .relevance import TilingSlice
from .syntax import Node, expression
from .values import UNKNOWN, Values, known
from .walk import Walk

SETTER = "SetScheduleMode"
STEPS = (
    "GetShapeAttrsInfo",
    "GetPlatformInfo",
    "IsCapable",
    "DoOpTiling",
    "DoLibApiTiling",
    "GetWorkspaceSize",
    "PostTiling",
)
_STATUSES = {"GRAPH_SUCCESS": 0, "GRAPH_FAILED": 0xFFFFFFFF, "GRAPH_PARAM_INVALID": 50331649}
# With the number of arguments before those of the key.
KEY_MACROS = {"GET_TPL_TILING_KEY": 0, "ASCENDC_TPL_SEL_PARAM": 1, "GEN_REDUCE_TILING_KEY": 2}
_CHIP = re.compile(r"ASCEND\d\w*|DAV_\d+|KIRIN\w+")
_REGBASE_TEST = re.compile(r"(?i)is_?reg_?base(SocVersion\w*|NpuArch)?_?")


@dataclass(frozen=True)
class HostSide:
    """An operator's tiling, on one architecture."""

    program: ParsedSources
    name: str
    function: Reference | None  # the tiling function, if the operator's definition names it
    registered: Sequence[Registration]
    architecture: Target
    part: TilingSlice


class HostWalk(Walk):
    def __init__(self, host: HostSide) -> None:
        super().__init__(host.program, host.part.sieve)
        self.host, self._architecture = host, host.architecture
        settled = host.architecture.features
        self.features = {flag: settled[feature] for flag, feature in host.part.features.items() if feature in settled}
        self._templates = [each for each in host.registered if "TEMPLATE" in each.macro and each.arguments]
        self.templates = list(filter(self._is_built, self._templates))

    @abstractmethod
    def try_templates(self, frame: Frame) -> Values:
        """What the toolkit's registry does."""

    @abstractmethod
    def run_template(self, holder: Instance, frame: Frame) -> Values:
        """What the toolkit's base class does."""

    def start(self) -> None:
        found = self.program.named(Constant, attachment_name(self.host.name))
        found = [each for each in found if self._architecture.admits(each.place.file)]
        found = [each for each in found if self._architecture.regbase and marked_regbase(each.place.file)] or found
        if found:
            self._start(found[0].value, found[0].place)
        elif self.host.function:
            self._start(expression(f"Tiling({self.host.function.name})"), Place(self.host.function.file))
        elif self._templates:
            self.try_templates(Frame(Place("")))

    def _start(self, attachment: Node, place: Place) -> None:
        frame = Frame(place)
        calls = {each.word: each for each in attachment.descendants() if each.kind == "call" and each.parts[1:]}
        for named in (calls[step].parts[1] for step in ("TilingParse", "Tiling") if step in calls):
            named = named.parts[0] if named.kind == "unary" else named
            found = [each for each in self.program.named(Function, named.word) if self.is_compiled(each)]
            found = nearest(found, named, place)[:1]
            self.call_any([(each, None) for each in found], None, named, (), [UNKNOWN], frame)
            if named.kind == "lambda":
                self.value(named, frame)

    def is_compiled(self, function: Function) -> bool:
        """Each architecture may have its own function of one name."""
        admits = self._architecture.admits
        others = (each for each in self.program.named(Function, function.name) if each.owner == function.owner)
        return admits(function.place.file) or not any(admits(each.place.file) for each in others)

    def name(self, node: Node, frame: Frame) -> Values:
        if node.word in _STATUSES:
            return known(_STATUSES[node.word])
        if node.scope and _CHIP.fullmatch(node.word):
            return known(SYNONYMS.get(node.word, node.word))
        return super().name(node, frame)

    def _is_built(self, registration: Registration) -> bool:
        chips = {SYNONYMS.get(each, each) for each in _CHIP.findall(" ".join(registration.arguments[1:]))}
        if chips:
            return bool(chips & {self._architecture.soc, self._architecture.npu_arch})
        return self._architecture.admits(registration.site.file)

    def template_class(self, registration: Registration) -> Values:
        return self.type_of(expression(registration.arguments[0]), Frame(Place(registration.site.file)))

    def fact(self, name: str) -> Values | None:
        """The value of a member whose name says that it describes the chip."""
        if name in self.features:
            return known(int(self.features[name]))
        if _REGBASE_TEST.fullmatch(name):
            return known(int(self._architecture.regbase))
        chip = {"socversion": self._architecture.soc, "npuarch": self._architecture.npu_arch}
        value = chip.get(name.lower().replace("_", "").removeprefix("cur"))
        return known(value) if value else None

    def intercept(self, call: Node, given: Sequence[Values], frame: Frame) -> Values | None:
        word, callee = call.word, call.parts[0]
        if _REGBASE_TEST.fullmatch(word):
            return known(int(self._architecture.regbase))
        if word in ("GetSocVersion", "GetCurNpuArch"):
            return known(self._architecture.soc if word == "GetSocVersion" else self._architecture.npu_arch)
        if word == "DoTilingImpl" and callee.kind == "field" and self._templates:
            return self.try_templates(frame)
        if word == "DoTiling" and callee.kind == "field":
            for holder in instances(self.value(callee.parts[0], frame)):
                own = self.overriders(holder, word, len(given))
                if (not own or "IsCapable" in own[0][0].words) and self.overriders(holder, "DoOpTiling", 0):
                    return self.run_template(holder, frame)
        return None
