"""The steps of the core's program as ONNX nodes. Each value is a matrix of one column."""

from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from .graph import Graph
from .labels import Labels
from .trees import Trees
from .words import phrase_sums

_ARITHMETIC = {"add": "Add", "subtract": "Sub", "multiply": "Mul", "divide": "Div"}
_FUNCTIONS = {"floor": "Floor", "sqrt": "Sqrt", "exp": "Exp", "log": "Log"}
_BASES = {"log2": 2, "log10": 10}


def _by_step(program: dict[str, Any], name: str) -> list[Any]:
    bounds = accumulate(map(int, program[f"step.{name}"]), initial=0)
    return [program[name][start:end] for start, end in pairwise(bounds)]


class Steps:
    """Translates a program, which cpp/core/export/program.hpp describes."""

    def __init__(self, program: dict[str, Any], graph: Graph) -> None:
        self._graph, self._program = graph, program
        self._matrix_columns = int(program["matrix_columns"][0])
        self._columns: dict[int, str] = {}
        self._in_matrix: dict[int, int] = {}
        self._constants: set[int] = set()
        self._joined: dict[tuple[int, ...], str] = {}
        self._input_names: dict[int, str] = {}
        self._labels = Labels(graph, program["spaces"].astype(int).tolist())
        self._next_tree = 0
        self._trees = Trees(program) if "tree.nodes" in program else None
        parts = (_by_step(program, name) for name in ("arguments", "numbers", "labels"))
        for step, (arguments, numbers, labels) in enumerate(zip(*parts, strict=True)):
            self._add(step, arguments.astype(int).tolist(), numbers, labels)

    def matrix(self, values: list[int]) -> str:
        """Those values side by side, with a row for each row."""
        graph, key = self._graph, tuple(values)
        if key not in self._joined:
            if all(value in self._in_matrix for value in values):
                positions = graph.integers(*(self._in_matrix[value] for value in values))
                self._joined[key] = graph.add("Gather", "X", positions, axis=1)
            else:
                self._joined[key] = graph.join([self._for_each_row(value) for value in values])
        return self._joined[key]

    def _column(self, value: int) -> str:
        return self.matrix([value]) if value in self._in_matrix else self._columns[value]

    def _for_each_row(self, value: int) -> str:
        column = self._column(value)
        return self._expanded(column) if value in self._constants else column

    def _expanded(self, constant: str) -> str:
        graph = self._graph
        if () not in self._joined:
            first = "X" if self._matrix_columns else self._program["input.name"][0]
            self._joined[()] = graph.add(
                "Concat", graph.add("Shape", first, end=1), graph.integers(1), axis=0
            )
        return graph.add("Expand", constant, self._joined[()])

    def _add(self, step: int, arguments: list[int], numbers: Any, labels: list[str]) -> None:
        op, value = self._program["step.op"][step], int(self._program["step.first_result"][step])
        if op == "input":
            self._input_names[value] = self._program["input.name"][int(numbers[0])]
        if op == "input" and numbers[0] < self._matrix_columns:
            self._in_matrix[value] = int(numbers[0])
        elif op in ("trees", "phrases"):
            results = range(value, value + int(self._program["step.results"][step]))
            if op == "trees":
                sums = self._sum_trees(step, arguments)
            else:
                column = self._input_names[arguments[0]]
                by_phrase = numbers.reshape(len(results), len(labels)).T
                sums = phrase_sums(self._graph, self._program, column, labels, by_phrase)
            self._columns.update(zip(results, self._graph.split(sums, len(results)), strict=True))
            self._joined[tuple(results)] = sums
        else:
            self._columns[value] = self._compute(op, arguments, numbers, labels)
            if op == "constant":
                self._constants.add(value)

    def _compute(self, op: str, arguments: list[int], numbers: Any, labels: list[str]) -> str:
        graph = self._graph
        match op:
            case "input":
                return graph.add(
                    "Unsqueeze", self._program["input.name"][int(numbers[0])], graph.integers(1)
                )
            case "lookup":
                return self._labels.look_up(self._input_names[arguments[0]], labels, numbers)
            case "constant":
                return graph.constant(numbers[0])
            case "dot":
                return graph.add("MatMul", self.matrix(arguments), graph.constant(numbers[:, None]))
            case "largest":
                return graph.add("ReduceMax", self.matrix(arguments), graph.integers(1))
            case "first_largest":
                return graph.cast(
                    graph.add("ArgMax", self.matrix(arguments[1:]), axis=1), np.float64
                )
            case "median":
                return self._median(self.matrix(arguments), numbers)
        a = [self._column(argument) for argument in arguments]
        match op:
            case "above":
                return graph.add("Where", graph.add("Greater", a[0], a[1]), a[2], a[3])
            case "equals":
                return graph.cast(graph.add("Equal", *a), np.float64)
            case "power_of_two":
                return graph.add("Pow", graph.constant(2), a[0])
            case "function":
                return self._function(labels[0], a[0])
        return graph.add(_ARITHMETIC[op], *a)

    def _function(self, name: str, x: str) -> str:
        graph = self._graph
        if name in _FUNCTIONS:
            return graph.add(_FUNCTIONS[name], x)
        if name in _BASES:
            return graph.add("Div", graph.add("Log", x), graph.constant(np.log(_BASES[name])))
        # That leaves log1p, which must make up for the rounding of 1 + x.
        total = graph.add("Add", x, graph.constant(1))
        excess = graph.add("Sub", graph.add("Sub", total, graph.constant(1)), x)
        return graph.add("Sub", graph.add("Log", total), graph.add("Div", excess, total))

    def _median(self, values: str, weights: Any) -> str:
        graph = self._graph
        rising, order = graph.add_several(
            "TopK", [values, graph.integers(len(weights))], 2, axis=1, largest=0
        )
        reached = graph.add(
            "CumSum",
            graph.add("Gather", graph.constant(weights), order),
            graph.constant(1, np.int64),
        )
        is_short = graph.add("Less", reached, graph.constant(np.cumsum(weights)[-1] / 2))
        return graph.add(
            "ReduceMin",
            graph.add("Where", is_short, graph.constant(np.inf), rising),
            graph.integers(1),
        )

    def _sum_trees(self, step: int, arguments: list[int]) -> str:
        assert self._trees
        count, features, width = (
            int(self._program[f"step.{name}"][step]) for name in ("trees", "features", "results")
        )
        trees = range(self._next_tree, self._next_tree + count)
        self._next_tree = trees.stop
        # Trees without a split still need a column to test.
        table = (
            self.matrix(arguments[:features])
            if features
            else self._expanded(self._graph.constant(0))
        )
        starts, bases = arguments[features : features + width], arguments[features + width :]
        return self._trees.add_sum(
            self._graph,
            trees,
            table,
            self.matrix(starts),
            self.matrix(bases) if bases else None,
            width,
        )
