"""The ways through an operator's tiling on one architecture: the key that each launches, and whether in batch mode."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from enum import Enum

from ..findings import Site
from ..trees.targets import marked_regbase
from .declarations import Function
from .flow import Test
from .hosts import KEY_MACROS, SETTER, STEPS, HostSide, HostWalk
from .kernel_walks import TemplateKey
from .objects import Frame, Instance, instances
from .syntax import Node
from .values import UNKNOWN, Route, Values, compatible, gather, known, truth
from .walk import Event

# The initial value of any other member says little: code that is not in the tree may fill it.
_TRUSTED_DEFAULT = re.compile(r"(?i)key|mode|sync")


class Mode(Enum):
    BATCH = "batch"
    CONDITIONAL = "conditional"  # batch under a test on the shape or an attribute
    UNKNOWN = "unknown"
    NORMAL = "normal"


@dataclass(frozen=True)
class Launch:
    key: Hashable
    mode: Mode
    owner: str  # the template's class, or the function that sets the key
    function: Function  # where the mode belongs
    site: Site
    setter: Site | None
    one_block: bool
    route: Route
    origin: str | Site  # the template, or the call that sets the key
    regbase: bool  # its code is marked as that of arch35


class TilingWalk(HostWalk):
    def __init__(self, host: HostSide) -> None:
        super().__init__(host)
        self._slice = host.part
        self.setters: list[Event] = []
        self.escapes: list[Event] = []  # calls that hand the context to code outside the tree
        self.unfollowed: set[str] = set()
        self._keys: list[Event] = []
        self._block_dims: list[Event] = []
        self._template = ""
        self._defaults: dict[str, Values] = {}
        self._receivers: dict[str, str] = {}
        self._tried_templates = False
        self.start()

    def enters(self, function: Function, outputs: Sequence[Node]) -> bool:
        written = (each.word for node in outputs for each in node.descendants() if "context" not in each.word.lower())
        matters = function.name in self._slice.functions or not self._slice.names.isdisjoint(written)
        return matters and function not in self.stack and self.is_compiled(function)

    def test(self, node: Node, frame: Frame) -> Values:
        """Code that only fails is stepped over, so a call that seems to succeed may not."""
        values = self.value(node, frame)
        asks_success = node.word == "==" and any(each.word == "GRAPH_SUCCESS" for each in node.parts)
        return UNKNOWN if asks_success and truth(values, self.route) else values

    def after_return(self, test: Test) -> Route:
        """A mode that is set from here on is not set on every path."""
        return frozenset({(self.open_test(replace(test, values=UNKNOWN)), 1)})

    def store(self, target: Node, values: Values, frame: Frame) -> None:
        """Members are kept by name alone, so writing that of another object leaves the old value possible."""
        variable = self.variable(target, frame)
        if target.word in self.features:
            return
        if not variable or not (variable[0] or variable[1] in self._slice.names or any(instances(values))):
            return  # a function that is not entered may write it too
        if target.kind == "field" and target.parts:
            holder, old = target.parts[0].word, self.state.get(variable)
            if old and self._receivers.get(target.word, holder) != holder:
                values = gather([*old.items(), *values.items()])
            self._receivers[target.word] = holder
        super().store(target, values, frame)

    def unset(self, name: str) -> Values:
        if name not in self._defaults:
            self._defaults[name] = self._default(name)
        return self._defaults[name]

    def _default(self, name: str) -> Values:
        if fact := self.fact(name):
            return fact
        if name not in self._slice.names:
            return UNKNOWN
        members = [(each, self.program.member(each, name)) for each in self.program.holders.get(name, ())]
        if not members or not all(node.parts[0].word == "bool" or _TRUSTED_DEFAULT.search(name) for _, node in members):
            return UNKNOWN
        initial = [
            self.program.value(node.parts[1], each.place) if len(node.parts) == 2 else UNKNOWN for each, node in members
        ]
        assigned = sum(unit.text.count(f"{name} = ") for unit in self.program.units)
        if not _TRUSTED_DEFAULT.search(name) and assigned <= len(members):
            return UNKNOWN
        return gather(pair for each in initial for pair in each.items())

    def intercept(self, call: Node, given: Sequence[Values], frame: Frame) -> Values | None:
        word, callee = call.word, call.parts[0]
        recorded = {SETTER: self.setters, "SetTilingKey": self._keys, "SetBlockDim": self._block_dims}
        if word in recorded and len(given) == 1 and callee.kind == "field" and callee.parts[0].word != "this":
            recorded[word].append(self.event(call, frame, given[0], self._template))
            if word == "SetTilingKey":
                self.state[0, "context key"] = given[0]
            return UNKNOWN
        if word == "GetTilingKey" and callee.kind == "field" and "context" in callee.parts[0].word.lower():
            return self.state.get((0, "context key"), UNKNOWN)
        if word in KEY_MACROS and given:
            return self._template_key(call, given[KEY_MACROS[word] :], frame)
        return super().intercept(call, given, frame)

    def _template_key(self, call: Node, given: Sequence[Values], frame: Frame) -> Values:
        possible = [[value for value, needs in each.items() if compatible(needs, self.route)] for each in given]
        arguments = tuple(frozenset(value if isinstance(value, int) else None for value in each) for each in possible)
        key = known(TemplateKey(arguments, last_only=call.word == "GEN_REDUCE_TILING_KEY"))
        if call.word == "ASCENDC_TPL_SEL_PARAM":
            self._keys.append(self.event(call, frame, key, self._template))
        elif call.word == "GEN_REDUCE_TILING_KEY":
            self.store(call.parts[1], key, frame)
        return key

    def unresolved(self, call: Node, given: Sequence[Values], frame: Frame) -> Values:
        word, nodes = call.word, call.parts[1:]
        self.unfollowed.add(word)
        if word.startswith("set_") and len(given) == 1:
            self.store(Node("field", f"get_{word[4:]}"), given[0], frame)
        elif word.startswith("get_") and not given:
            return self.state.get((0, word), UNKNOWN)
        elif not word.isupper() and not re.match(r"(?i)set|m(in|ax)$|(ceil|floor)|to_?string", word):
            for node, values in zip(nodes, given, strict=True):
                # It may be an output. Those start at zero or have their address taken.
                if node.kind == "unary" or (0 in values and not node.word.isupper()):
                    self.store(node, UNKNOWN, frame)
        passes = any(re.search(r"(?i)context|ctx", each.word) and each.kind == "name" for each in nodes)
        if (
            "Tiling" in word
            and not re.match(r"Get|Print|Dump|Check|\w*(Prepare|Parse|Cache)", word)
            and (passes or word.startswith("Do"))
        ):
            self.escapes.append(self.event(call, frame, name=word))
        return UNKNOWN

    def try_templates(self, frame: Frame) -> Values:
        # A second pass can only differ where the code around the templates sets the mode.
        around = any(not each.name for each in self.setters) or any(SETTER in each.words for each in self.stack)
        if self._tried_templates and (self._template or not around):
            return UNKNOWN
        self._tried_templates = True
        choice = self.open_test(Test(UNKNOWN, "", Site("", 0)))
        before, route = self.state, self.route
        ends = [(before, route)]
        for arm, registration in enumerate(self.templates):
            made = list(instances(self.template_class(registration)))
            self.state, self.route = dict(before), route | {(choice, arm)}
            if not made:
                self.escapes.append(Event(registration.site, self.route, (), name=registration.arguments[0]))
            for holder in made[:1]:
                self.construct(known(holder), (), [UNKNOWN], frame)
                self.run_template(holder, frame)
            ends.append((self.state, self.route))
        self.state, self.route = self.joined(ends), route
        return UNKNOWN

    def run_template(self, holder: Instance, frame: Frame) -> Values:
        saved, self._template = self._template, holder.declared.name
        keys, dims = len(self._keys), len(self._block_dims)
        for step in STEPS:
            values = self.call_method(holder, Node("name", step), (), (), frame) or UNKNOWN
            if truth(values, self.route) is (step != "IsCapable"):
                del self._keys[keys:], self._block_dims[dims:]
                break
        else:
            for function, _ in self.overriders(holder, "GetTilingKey", 0)[:1]:
                values = self.call_method(holder, Node("name", "GetTilingKey"), (), (), frame) or UNKNOWN
                del self._keys[keys:]
                home = self.overriders(holder, "PostTiling", 0) or self.overriders(holder, "DoOpTiling", 0)
                calls = (*self.stack, function, *(each for each, _ in home[:1]))
                self._keys.append(Event(function.place.site(), self.route, calls, values, self._template))
        self._template = saved
        return UNKNOWN

    def launches(self) -> list[Launch]:
        found = []
        # A kernel with one form needs no key.
        keyless = [each for each in self._block_dims if not any(compatible(each.route, k.route) for k in self._keys)]
        for event in [*self._keys, *(Event(e.site, e.route, e.calls, UNKNOWN, e.name) for e in keyless)]:
            for key, needs in event.values.items():
                if event.calls and compatible(needs, event.route):
                    found.append(self._launch(event, key, needs | event.route))
        return found

    def _launch(self, event: Event, key: Hashable, route: Route) -> Launch:
        dims = [each for each in self._in_force(self._block_dims, route) if each.calls]
        one_block = bool(dims) and all(
            value == 1 for each in dims for value, needs in each.values.items() if compatible(needs, route)
        )
        modes = {self._mode(each, route): each.site for each in self._in_force(self.setters, route)}
        mode = next((each for each in Mode if each in modes), Mode.NORMAL)
        if mode is Mode.BATCH and list(modes)[-1] is Mode.NORMAL:
            mode, modes[Mode.CONDITIONAL] = Mode.CONDITIONAL, modes[Mode.NORMAL]  # it may be taken back
        function, site = (
            (dims[-1].calls[-1], dims[-1].site) if dims else (event.calls[-1], event.calls[-1].place.site())
        )
        regbase = any(marked_regbase(each.place.file) for each in (*event.calls, function))
        owner = event.name or function.owner or function.name
        return Launch(
            key, mode, owner, function, site, modes.get(mode), one_block, route, event.name or event.site, regbase
        )

    def _taken(self, branches: Route, route: Route) -> bool | None:
        """Whether a launch on that route takes those branches. None if it may."""
        further = branches - route
        if not compatible(branches, route) or not further.isdisjoint(self.failing_arms):
            return False
        further = frozenset((number, arm) for number, arm in further if (number, 1 - arm) not in self.failing_arms)
        verdicts = [(truth(self.tests[number].values, route), arm) for number, arm in further]
        if any(holds is not None and holds != bool(arm) for holds, arm in verdicts):
            return False
        return None if any(holds is None for holds, _ in verdicts) else True

    def _in_force(self, calls: Sequence[Event], route: Route) -> list[Event]:
        """Of the calls of one setter, those that may be the last on that route."""
        found: list[Event] = []
        for each in calls:
            if (taken := self._taken(each.route, route)) is not False:
                found = [earlier for earlier in found if not (taken and earlier.route <= each.route)] + [each]
        return found

    def _mode(self, setter: Event, route: Route) -> Mode:
        values = {value for value, needs in setter.values.items() if self._taken(needs, route) is not False}
        if 1 in values:
            return Mode.BATCH if values == {1} and self._taken(setter.route, route) else Mode.CONDITIONAL
        return Mode.NORMAL if all(isinstance(value, int) for value in values) else Mode.UNKNOWN
