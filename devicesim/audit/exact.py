"""A walk that keeps the whole condition of each path, and each value as a function of the unknowns.

It is far slower than the walk that it extends, which keeps only constants, so it runs where that one leaves a doubt.
What it does not model becomes a new unknown: it may see a path that cannot be taken, and aims to miss none that can.
"""

import re
from collections.abc import Hashable, Sequence

from .declarations import Parameter
from .flow import Variable
from .memory import INDIRECT, Address, is_fractional, new
from .objects import Frame, instances
from .paths import RESULT, PathWalk
from .syntax import Node
from .values import UNKNOWN, Values, gather, known, single

_ARITHMETIC = re.compile(r"(?i)(get)?(min|max|abs|(ceil|floor)(div|align)\w*|align(up|down)|div(ceil|floor))")
_READS_ONLY = re.compile(r"[A-Z_\d]+|[sS]et.*|to_?string|printf|sizeof|push_back|emplace_back")


def _has_effects(expression: Node) -> bool:
    return any(each.kind in ("call", "assign") for each in expression.descendants())


class ExactWalk(PathWalk):
    def declare(self, node: Node, frame: Frame) -> None:
        kind, nodes = node.parts[0], node.parts[1:]
        if "reference" in node.note and len(nodes) == 1 and (target := self.referred(nodes[0], frame)):
            frame.variables[node.word] = target
            return
        given = [self.value(each, frame) for each in nodes]
        source = self.holder(given[0]) if len(given) == 1 else None
        if "array" in node.note:
            values = self.type_of(kind, frame)
        elif given and (INDIRECT.search(node.note) or "ptr" in kind.word):
            values = given[0] if self.is_object(source) else new(self.type_of(kind, frame)) or given[0]
        elif values := new(self.type_of(kind, frame)):
            if any(each.declared is made.declared for each in instances(known(source)) for made in instances(values)):
                for each in values:
                    self.copy(each, source)
            elif not INDIRECT.search(node.note):
                self.construct(values, nodes, given, frame)
        elif len(given) == 1:
            values = self.converted(given[0], node)
        else:
            values = UNKNOWN
        variable = frame.number, f"{node.word} {self._depth}"
        if "alternative" in node.note and frame.variables.get(node.word) == variable:
            values = gather([*self.load(variable).items(), *values.items()])
        self.bind_local(node.word, values, frame)
        if "const" in node.note and "pointer" not in node.note:
            self._fixed.add(variable)
        if is_fractional(kind):
            self.unsteady.add(variable)

    def referred(self, node: Node, frame: Frame) -> Variable | None:
        """The variable that a reference to it stands for. An object needs none, being its own address."""
        if node.kind not in ("name", "field", "unary") or self.is_object(self.holder(self.value(node, frame))):
            return None
        is_constant = node.kind == "name" and node.word not in frame.variables and self._is_constant(node, frame)
        return None if is_constant else self.variable(node, frame)

    def _is_constant(self, name: Node, frame: Frame) -> bool:
        return name.word == "this" or name.word in frame.generics or self.type_of(name, frame) is not UNKNOWN

    def construct(self, made: Values, nodes: Sequence[Node], given: Sequence[Values], frame: Frame) -> None:
        for each in instances(made):
            self.heap.number(each)
            if not given or self.has_constructor(each):  # or else they are its members' values
                self.heap.built.add(each)
        super().construct(made, nodes, given, frame)

    def initialise(self, node: Node, frame: Frame) -> None:
        if not self.declaration(frame.this, node.word):
            super().initialise(node, frame)
        elif len(node.parts) == 1:
            self.store(Node("field", node.word), self.value(node.parts[0], frame), frame)
        else:
            self.store(Node("field", node.word), UNKNOWN, frame)

    def store(self, target: Node, values: Values, frame: Frame) -> None:
        source = self.holder(values)
        if target.kind == "unary" and self.is_object(own := self.holder(self.value(target.parts[0], frame))):
            self.copy(own, source)
        elif variable := self.variable(target, frame):
            found = self.declaration(self.heap.objects.get(variable[0]), variable[1])
            own = self.holder(self.load(variable))
            by_value = found and not INDIRECT.search(found[1].note) and "ptr" not in found[1].parts[0].word
            if own and self.is_object(own) and (by_value or own in self.heap.built) and own is not source:
                self.copy(own, source)
            else:
                self.assign(variable, values)

    def value(self, node: Node, frame: Frame) -> Values:
        symbols, kind, parts = self.heap.symbols, node.kind, node.parts
        if kind == "field":
            holder = self.value(parts[0], frame)
            if one := self.holder(holder):
                return self.fact(node.word) or self.load(self.member_of(one, node.word))
            return self.fact(node.word) or self.member(holder, node.word) or UNKNOWN
        if kind == "binary" and node.word in ("&&", "||") and _has_effects(parts[1]):
            right = Node("binary", "!=", (parts[1], Node("number", "0")))
            arms = (right, Node("number", "0")) if node.word == "&&" else (Node("number", "1"), right)
            return self._choice(Node("choice", parts=(parts[0], *arms)), frame)
        if kind == "binary":
            return symbols.applied(node.word, self.value(parts[0], frame), self.value(parts[1], frame))
        if kind == "unary":
            return self._unary(node, frame)
        if kind == "assign" and node.word != "=":
            values = symbols.applied(node.word[:-1], self.value(parts[0], frame), self.value(parts[1], frame))
            self.store(parts[0], values, frame)
            return UNKNOWN  # `n++` and `++n` are lowered alike
        return super().value(node, frame)

    def _unary(self, node: Node, frame: Frame) -> Values:
        operand = self.value(node.parts[0], frame)
        if node.word in ("!", "-"):
            return self.heap.symbols.applied("==" if node.word == "!" else "-", known(0), operand)
        if node.word in ("*", "&") and (self.is_object(self.holder(operand)) or any(instances(operand))):
            return operand
        if node.word in ("*", "&") and (variable := self.variable(node if node.word == "*" else node.parts[0], frame)):
            return self.load(variable) if node.word == "*" else known(Address(variable))
        return UNKNOWN

    def fact(self, name: str) -> Values | None:
        """The value of any member of that name, if the subclass knows it."""
        return None

    def name(self, node: Node, frame: Frame) -> Values:
        if node.word == "this":
            return known(frame.this)
        if node.scope or node.parts or node.word in frame.generics:
            values = self.type_of(node, frame)
            named = values is UNKNOWN and node.scope and not node.scope.parts and node.word.isupper()
            return known(self.heap.symbols.derived(node.scope and node.scope.word, node.word)) if named else values
        if node.word not in frame.variables:
            if fact := self.fact(node.word):
                return fact
            variable = self.variable(node, frame)
            if variable not in self.state and (values := self.type_of(node, frame)) is not UNKNOWN:
                return values
            if variable == (0, node.word) and variable not in self.state and not node.word.isupper():
                return UNKNOWN  # such as the name that stands for an #if that is not settled
        return self.load(self.variable(node, frame) or RESULT)

    def _pass(
        self, wanted: Sequence[Parameter], nodes: Sequence[Node], given: Sequence[Values], caller: Frame, frame: Frame
    ) -> None:
        for at, parameter in enumerate(wanted):
            values = given[at] if at < len(given) else self.type_of(parameter.default, frame)
            if parameter.writable and at < len(nodes) and (target := self.referred(nodes[at], caller)):
                frame.variables[parameter.name] = target
                continue
            if not any(instances(values)) and not self.is_object(self.holder(values)):
                values = new(self.type_of(parameter.type, frame)) or values
            variable = self.bind_local(parameter.name, values, frame)
            if is_fractional(parameter.type):
                self.unsteady.add(variable)

    def _forget(self, written: Sequence[Node], frame: Frame) -> None:
        for node in written:
            self._overwrite(node, self.value(node, frame), frame, True)

    def unresolved(self, call: Node, given: Sequence[Values], frame: Frame) -> Values:
        word, callee, symbols = call.word, call.parts[0], self.heap.symbols
        if word[:4] in ("set_", "get_") and callee.kind == "field" and len(given) == word.startswith("set_"):
            if (owner := self.variable(callee.parts[0], frame)) and not owner[0] and owner not in self.state:
                self.state[owner] = self.load(owner)  # a global object, which is followed from here on
            accessed = Node("field", word[4:], callee.parts[:1])
            if given:
                self.store(accessed, given[0], frame)
            return self.value(accessed, frame)
        if _ARITHMETIC.fullmatch(word) and callee.kind == "name":
            return known(symbols.derived(word, *map(symbols.fixed, given)))
        if not _READS_ONLY.fullmatch(word):
            for node, values in zip(call.parts[1:], given, strict=True):
                # An output of the toolkit's starts as a constant, or has its address taken.
                self._overwrite(node, values, frame, single(values) is not None or self.program.declares(word))
        return UNKNOWN

    def _overwrite(self, node: Node, values: Values, frame: Frame, by_reference: bool) -> None:
        """Code that is not walked is given an argument, and may write it."""
        if self.is_object(holder := self.holder(values)):
            self.lend(holder)
        elif isinstance(address := next(iter(values)), Address):
            self.forget(address.variable)
        elif by_reference and (variable := self.referred(node, frame)) and variable not in self._fixed:
            self.forget(variable)

    def lend(self, holder: Hashable) -> None:
        self.copy(holder, None)
