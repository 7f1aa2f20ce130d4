#!/usr/bin/env python3
"""Checks an input against the problem's spec. Written by `salto export`; change salto.yaml instead.

Exits with 42 if the input is legal, and with 43 if not. The arguments name the input's groups.

Everything that repeats is a scope with rows, and each variable has a value in each row of its scope.
"""

from __future__ import annotations

import operator
import os
import re
import sys
from collections import Counter, defaultdict, namedtuple
from collections.abc import Iterator
from typing import NoReturn

Var = namedtuple("Var", "name scope outermost branch decimals padded alphabet")
Scope = namedtuple("Scope", "parent count counter branch")
Total = namedtuple("Total", "fold empty term over inner branch")
Constraint = namedtuple("Constraint", "text holds scope branch")
Distinct = namedtuple("Distinct", "text vars over strings")
Unequal = namedtuple("Unequal", "text vars scope")
Graph = namedtuple("Graph", "text vertices ends directed repeats connected acyclic tree")
Spec = namedtuple("Spec", "vars scopes layout totals constraints distinct unequal graphs")

INFINITY = 2**127 - 1
MOST_ROWS = 2**25
NUMBER = re.compile(rb"(-?(?:0|[1-9][0-9]{0,36}))(?:\.([0-9]+))?")

# Each variable's values, where each scope's rows start in each row of its parent, the current
# row of each scope, and each total's values.
values: list[list] = []
starts: list[list[int]] = []
rows: list[int] = []
totals: list[list[int]] = []

PROBLEM, GROUPS = Spec._make([]), dict[bytes, Spec]()


def refuse(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(43)


def divide(a: int, b: int) -> tuple[int, int]:
    return ((a - a % abs(b)) // b, a % abs(b)) if b else (0, 0)


def power(a: int, b: int) -> int:
    return 0 if b < 0 else max(-INFINITY, min(INFINITY, a ** min(b, 128 + b % 2)))


def is_prime(n: int) -> bool:
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if not 2 <= n < 2**64 or any(n % base == 0 for base in bases):
        return n in bases
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    odd = (n - 1) >> twos
    return all(
        pow(base, odd, n) == 1 or any(pow(base, odd << k, n) == n - 1 for k in range(twos))
        for base in bases
    )


def element(var: int, row: int, steps: list[tuple[int, int]]) -> int:
    for scope, position in steps:
        if not 0 <= position < starts[scope][row + 1] - starts[scope][row]:
            return 0
        row = starts[scope][row] + position
    return values[var][row]


def is_in(spec: Spec, branch: tuple[int, int] | None) -> bool:
    return branch is None or bool(branch[1] >> values[branch[0]][rows[spec.vars[branch[0]].scope]] & 1)


class Reader:
    """Reads by the layout. Each kind of node or item is the name of a method."""

    def __init__(self, spec: Spec, data: bytes) -> None:
        self.spec = spec
        self.lines = data.split(b"\n")
        self.at = 0
        self.words: list[bytes] = []
        if self.lines.pop():
            refuse("the last line has no newline")
        self.nodes(spec.layout)
        if self.at < len(self.lines):
            self.fail("the end of the file")

    def fail(self, expected: str) -> NoReturn:
        refuse(f"line {self.at + 1}: expected {expected}")

    def peek(self) -> bytes:
        return self.lines[self.at] if self.at < len(self.lines) else self.fail("another line")

    def nodes(self, nodes: list[tuple]) -> None:
        for node in nodes:
            getattr(self, node[0])(*node[1:])

    def enter(self, scope: int, count: int) -> range:
        parent_row, own = rows[self.spec.scopes[scope].parent], starts[scope]
        if not 0 <= count <= MOST_ROWS - own[parent_row]:
            self.fail("a possible size")
        if len(own) == parent_row + 1:
            own.append(own[-1] + count)
        return range(own[parent_row], own[parent_row + 1])

    def repeat(self, scope: int, body: list[tuple]) -> None:
        for row in self.enter(scope, self.spec.scopes[scope].count()):
            rows[scope] = row
            self.nodes(body)

    def until(self, scope: int, last: bytes | None, body: list[tuple]) -> None:
        count = 0
        while count <= MOST_ROWS and (self.at < len(self.lines) if last is None else self.peek() != last):
            rows[scope] = starts[scope][-1] + count
            self.nodes(body)
            count += 1
        self.at += last is not None
        self.enter(scope, count)
        values[self.spec.scopes[scope].counter].append(count)

    def either(self, choice: int, lines: list[tuple[bytes, list[tuple]]]) -> None:
        text = self.peek() + b" "
        chosen = next((k for k, (start, _) in enumerate(lines) if text.startswith(start + b" ")), None)
        if chosen is None:
            self.fail("one of the kinds of line")
        values[choice].append(chosen)
        home = self.spec.vars[choice].scope
        for var, own in enumerate(self.spec.vars):
            if own.scope == home and own.branch and own.branch[0] == choice and not own.branch[1] >> chosen & 1:
                values[var].append(None)
        for scope, own in enumerate(self.spec.scopes):
            if own.parent == home and own.branch and own.branch[0] == choice and not own.branch[1] >> chosen & 1:
                self.enter(scope, 0)
        self.line(lines[chosen][1])

    def line(self, items: list[tuple]) -> None:
        text = self.peek()
        self.words = text.split(b" ")[::-1] if text else []
        self.nodes(items)
        if self.words:
            self.fail("the end of the line")
        self.at += 1

    def word(self) -> bytes:
        return self.words.pop() if self.words else self.fail("more on the line")

    def literal(self, text: bytes) -> None:
        if text and any(self.word() != part for part in text.split(b" ")):
            self.fail(repr(text))

    def number(self, var: int) -> None:
        own, word = self.spec.vars[var], self.word()
        match = NUMBER.fullmatch(word)
        if match:
            whole, fraction = match.group(1), match.group(2) or b""
            if len(fraction) == own.decimals or len(fraction) < own.decimals and not own.padded:
                value = int(whole + fraction.ljust(own.decimals, b"0"))
                if value or not word.startswith(b"-"):
                    return values[var].append(value)
        self.fail(f"a number for {own.name.decode()}")

    def text(self, var: int, length: int | None, whole_line: bool) -> None:
        own = self.spec.vars[var]
        count = self.spec.scopes[own.scope].count() if length is None else None
        if whole_line:
            text, self.words = self.peek(), []
        else:
            text = b"" if count == 0 else self.word() or self.fail("a string")
        if text.translate(None, own.alphabet) or count not in (None, len(text)):
            self.fail(f"a legal string for {own.name.decode()}")
        if length is not None:
            values[length].append(len(text))
        self.enter(own.scope, len(text))
        values[var].extend(text)

    def items(self, scope: int, item: tuple, length: int | None) -> None:
        if length is not None:
            values[length].append(len(self.words))
        self.repeat(scope, [item])


def each_row(spec: Spec, scope: int, top: int = 0) -> Iterator[int]:
    """Makes each row of `scope` current in turn, within the current row of `top`."""
    if scope == top:
        yield rows[top]
        return
    own = starts[scope]
    for parent_row in each_row(spec, spec.scopes[scope].parent, top):
        for rows[scope] in range(own[parent_row], own[parent_row + 1]):
            yield rows[scope]


def current_string(spec: Spec, var: int) -> list[int] | None:
    own = spec.vars[var]
    row = rows[spec.scopes[own.scope].parent]
    return values[var][starts[own.scope][row] : starts[own.scope][row + 1]] if is_in(spec, own.branch) else None


def is_legal_graph(graph: Graph, vertices: int, edges: list[tuple[int, int]]) -> bool:
    different = {(u, v) if graph.directed or u < v else (v, u) for u, v in edges if u != v}
    if not graph.repeats and len(different) < len(edges) or graph.tree and len(edges) != vertices - 1:
        return False
    if graph.connected and vertices > 1:
        around = defaultdict(list)
        for u, v in edges:
            around[u].append(v)
            around[v].append(u)
        reached = list(around)[:1]
        for vertex in reached:
            reached.extend(around.pop(vertex, ()))
        if len(set(reached)) < vertices:
            return False
    if graph.acyclic:
        after, waiting = defaultdict(list), Counter(v for _, v in edges)
        for u, v in edges:
            after[u].append(v)
        ready = [vertex for vertex in after if not waiting[vertex]]
        for vertex in ready:
            for target in after.pop(vertex, ()):
                waiting[target] -= 1
                if not waiting[target]:
                    ready.append(target)
        return not after
    return True


def check(spec: Spec, data: bytes) -> None:
    values[:] = [[] for _ in spec.vars]
    starts[:] = [[0, 1]] + [[0] for _ in spec.scopes[1:]]
    rows[:] = [0] * len(spec.scopes)
    totals.clear()
    Reader(spec, data)
    for total in spec.totals:
        home = spec.scopes[total.over].parent
        own = [total.empty] * starts[home][-1]
        for _ in each_row(spec, total.inner):
            if is_in(spec, total.branch):
                own[rows[home]] = total.fold(own[rows[home]], total.term())
        totals.append(own)
    for text, holds, scope, branch in spec.constraints:
        if not all(holds() for _ in each_row(spec, scope) if branch is None or is_in(spec, branch)):
            refuse(f"it breaks `{text.decode()}`")
    for rule in spec.distinct:
        first, home = spec.vars[rule.vars[0]], spec.scopes[rule.over].parent
        for _ in each_row(spec, home):
            if rule.strings:
                own, letters = starts[first.scope], values[rule.vars[0]]
                present = (row for row in each_row(spec, rule.over, home) if is_in(spec, first.branch))
                keys = [tuple(letters[own[row] : own[row + 1]]) for row in present]
            else:
                keys = [tuple(values[var][row] for var in rule.vars) for row in each_row(spec, first.scope, home)]
            keys = sorted(key for key in keys if None not in key)
            if any(map(operator.eq, keys, keys[1:])):
                refuse(f"it breaks `{rule.text.decode()}`")
    for text, (left, right), scope in spec.unequal:
        for _ in each_row(spec, scope):
            string = current_string(spec, left)
            if string is not None and string == current_string(spec, right):
                refuse(f"it breaks `{text.decode()}`")
    for graph in spec.graphs:
        (u, v), scope = graph.ends, spec.vars[graph.ends[0]].scope
        home = spec.scopes[scope].parent
        for _ in each_row(spec, home):
            edges = [(values[u][row], values[v][row]) for row in each_row(spec, scope, home)]
            if not is_legal_graph(graph, graph.vertices(), edges):
                refuse(f"it breaks `{graph.text.decode()}`")


def main() -> None:
    data = sys.stdin.buffer.read()
    names = [name for name in map(os.fsencode, sys.argv[1:]) if name in GROUPS]
    for spec in [GROUPS[name] for name in names] or [PROBLEM]:
        check(spec, data)
    sys.exit(42)


if __name__ == "__main__":
    main()
