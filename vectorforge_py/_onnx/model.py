"""The inputs and the outputs of an ONNX model."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, TensorProto, ValueInfoProto, helper

from .._data.labels import stored_labels
from .graph import ML_DOMAIN, RUNTIME_DOMAIN, Graph
from .steps import Steps

_OPSETS = {"": 21, ML_DOMAIN: 5}
_IR_VERSION = 10
_MOST_BYTES = 2**31 - 1  # of a protobuf message
_ROWS = "rows"
_TEXT_KINDS = ("category", "ordered", "text")
_OUTPUT_NAMES = {
    "prediction": "prediction",
    "probability": "probabilities",
    "transformed": "transformed",
}


def _inputs(program: dict[str, Any]) -> list[ValueInfoProto]:
    width = int(program["matrix_columns"][0])
    inputs = (
        [helper.make_tensor_value_info("X", TensorProto.DOUBLE, [_ROWS, width])] if width else []
    )
    fields = (program[f"input.{field}"][width:] for field in ("name", "kind", "format"))
    for name, kind, spelling in zip(*fields, strict=True):
        element = TensorProto.STRING if kind in _TEXT_KINDS else TensorProto.DOUBLE
        value = "number" if kind == "number" else "seconds since 1970 UTC"
        note = f'Fitted on text like "{spelling}". Pass the {value}.' if spelling else ""
        inputs.append(helper.make_tensor_value_info(name, element, [_ROWS], note))
    return inputs


def _class_labels(program: dict[str, Any], output: int) -> NDArray[Any]:
    """The labels, and if the class can be missing, what stands for that: "" or NaN."""
    kind = program[f"output{output}.classes.kind"][0]
    labels = stored_labels(kind, program[f"output{output}.classes.label"])
    if kind == "text":
        return np.array([*labels, ""], object)
    return np.append(labels, np.nan) if program["output.may_be_missing"][output] else labels


def _outputs(program: dict[str, Any], graph: Graph, steps: Steps) -> list[ValueInfoProto]:
    outputs = []
    values, flat = program["output.value"].astype(int).tolist(), graph.integers(-1)
    by_role: dict[str, list[int]] = {}
    for k, role in enumerate(program["output.role"]):
        if f"output{k}.classes.kind" not in program:
            by_role.setdefault(role, []).append(values[k])
            continue
        labels = _class_labels(program, k)
        position = graph.add("Reshape", steps.matrix([values[k]]), flat)
        position = graph.add("Where", graph.add("IsNaN", position), graph.constant(-1), position)
        table = graph.constant(labels, object if labels.dtype == object else labels.dtype)
        name = graph.add(
            "Gather", table, graph.cast(position, np.int64), output=program["output.name"][k]
        )
        outputs.append(
            helper.make_tensor_value_info(
                name, helper.np_dtype_to_tensor_dtype(labels.dtype), [_ROWS]
            )
        )
    for role, own in by_role.items():
        is_flat = role == "prediction" and len(own) == 1
        shape = flat if is_flat else graph.integers(-1, len(own))
        name = graph.add("Reshape", steps.matrix(own), shape, output=_OUTPUT_NAMES[role])
        outputs.append(
            helper.make_tensor_value_info(
                name, TensorProto.DOUBLE, [_ROWS] if is_flat else [_ROWS, len(own)]
            )
        )
    return outputs


def build_model(program: dict[str, Any], metadata: dict[str, str]) -> ModelProto:
    """The ONNX model of a program, which cpp/core/export/program.hpp describes."""
    inputs = _inputs(program)
    graph = Graph(program["input.name"])
    outputs = _outputs(program, graph, Steps(program, graph))
    if clashes := {each.name for each in inputs} & {each.name for each in outputs}:
        raise ValueError(
            f'column "{clashes.pop()}" has the name of an ONNX output; rename it, and fit again'
        )
    if (
        sum(part.ByteSize() for parts in (graph.nodes, graph.constants) for part in parts)
        > _MOST_BYTES
    ):
        raise ValueError(
            "the model is above ONNX's limit of 2 GB; fit a smaller one, or export it to C"
        )
    opsets = _OPSETS | ({RUNTIME_DOMAIN: 1} if RUNTIME_DOMAIN in graph.domains else {})
    model = helper.make_model(
        helper.make_graph(graph.nodes, "vectorforge", inputs, outputs, graph.used_constants()),
        opset_imports=[helper.make_opsetid(*opset) for opset in opsets.items()],
        ir_version=_IR_VERSION,
        producer_name="vectorforge",
    )
    helper.set_model_props(model, metadata)
    return model
