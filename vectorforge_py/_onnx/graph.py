"""An ONNX graph that is built one node at a time."""

from collections.abc import Iterable
from itertools import count
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

ML_DOMAIN = "ai.onnx.ml"
RUNTIME_DOMAIN = "com.microsoft"  # onnxruntime's own operators
_DOMAINS = {"TreeEnsemble": ML_DOMAIN, "LabelEncoder": ML_DOMAIN, "Tokenizer": RUNTIME_DOMAIN}


def tensor(values: Any, dtype: Any = np.float64) -> TensorProto:
    return numpy_helper.from_array(np.asarray(values, dtype))


class Graph:
    """Nodes and constants, whose names differ from the `taken` ones."""

    def __init__(self, taken: Iterable[str]) -> None:
        prefix, names = "v", list(taken)
        while any(name.startswith(prefix) for name in names):
            prefix += "_"
        self._names = (f"{prefix}{number}" for number in count())
        self._scalars: dict[tuple[bytes, str, int], str] = {}
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.domains: set[str] = set()

    def nested(self) -> "Graph":
        """A graph for the body of a loop. It may read this one's values, and shares its domains."""
        body = Graph([])
        body._names, body.domains = self._names, self.domains
        return body

    def new_name(self) -> str:
        return next(self._names)

    def add(self, op: str, *inputs: str, output: str | None = None, **attributes: Any) -> str:
        """Adds a node, and returns the name of its output."""
        return self.add_several(op, inputs, [output or next(self._names)], **attributes)[0]

    def add_several(
        self, op: str, inputs: Iterable[str], outputs: int | list[str], **attributes: Any
    ) -> list[str]:
        names = [next(self._names) for _ in range(outputs)] if isinstance(outputs, int) else outputs
        self.domains.add(domain := _DOMAINS.get(op, ""))
        self.nodes.append(helper.make_node(op, list(inputs), names, domain=domain, **attributes))
        return names

    def constant(self, values: Any, dtype: Any = np.float64) -> str:
        array = np.asarray(values, dtype)
        key = (
            (array.tobytes(), array.dtype.str, array.ndim)
            if array.size == 1 and dtype is not object
            else None
        )
        if key in self._scalars:
            return self._scalars[key]
        self.constants.append(numpy_helper.from_array(array, name := next(self._names)))
        if key:
            self._scalars[key] = name
        return name

    def used_constants(self) -> list[TensorProto]:
        """Those that a node reads, here or in a loop. onnxruntime warns of any other."""
        in_loops = [
            inner for node in self.nodes for each in node.attribute for inner in each.g.node
        ]
        used = {name for node in self.nodes + in_loops for name in node.input}
        return [constant for constant in self.constants if constant.name in used]

    def integers(self, *values: int) -> str:
        return self.constant(values, np.int64)

    def cast(self, value: str, dtype: Any) -> str:
        return self.add("Cast", value, to=helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))

    def join(self, columns: list[str]) -> str:
        return columns[0] if len(columns) == 1 else self.add("Concat", *columns, axis=1)

    def split(self, matrix: str, width: int) -> list[str]:
        return (
            [matrix]
            if width == 1
            else self.add_several("Split", [matrix], width, axis=1, num_outputs=width)
        )

    def last_of_sums(self, terms: str) -> str:
        """The sum along axis 1, which it keeps. Unlike ReduceSum, it adds in order."""
        sums = self.add("CumSum", terms, self.constant(1, np.int64))
        return self.add("Gather", sums, self.integers(-1), axis=1)
