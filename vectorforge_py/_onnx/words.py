"""Finding a model's phrases in a column of text.

A loop takes one cell at a time, so that a long text does not widen the whole batch. It turns the
cell into the code points of its plain text, among which each phrase is an n-gram. No standard
operator can split text into characters or replace one, so that step is onnxruntime's Tokenizer.
"""

from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper

from .graph import Graph, tensor
from .labels import any_of

_LEFT_OUT, _IN_NO_PHRASE = 0, 1


def phrase_sums(
    graph: Graph, program: dict[str, Any], column: str, phrases: list[str], numbers: NDArray[Any]
) -> str:
    """A `phrases` step, as rows by results. `numbers` has a row for each phrase."""
    width = numbers.shape[1]
    # `_plain_text` drops the first character.
    cells = graph.add("StringConcat", graph.constant(["x "], object), column)
    cells = graph.add("StringConcat", cells, graph.constant([" "], object))

    body, row, goes_on = graph.nested(), graph.new_name(), graph.new_name()
    cell = body.add("Gather", cells, body.add("Reshape", row, body.integers(1)))
    sums = _sums(body, _plain_text(body, program, cell, phrases), phrases, numbers)
    outputs = [
        (body.add("Identity", goes_on), TensorProto.BOOL, []),
        (sums, TensorProto.DOUBLE, [width]),
    ]
    inputs: list[tuple[str, int, list[int]]] = [
        (row, TensorProto.INT64, []),
        (goes_on, TensorProto.BOOL, []),
    ]
    loop = helper.make_graph(
        body.nodes,
        "phrases",
        [helper.make_tensor_value_info(*each) for each in inputs],
        [helper.make_tensor_value_info(*each) for each in outputs],
        body.used_constants(),
    )
    sums = graph.add("Loop", graph.add("Size", column), graph.constant(True, bool), body=loop)

    blank = any_of(program["spaces"].astype(int).tolist()) + "*"
    is_blank = graph.add("RegexFullMatch", column, pattern=blank)
    return graph.add(
        "Where",
        graph.add("Unsqueeze", is_blank, graph.integers(1)),
        graph.constant(np.nan),
        graph.add("Reshape", sums, graph.integers(-1, width)),
    )


def _plain_text(graph: Graph, program: dict[str, Any], cell: str, phrases: list[str]) -> str:
    """The code points of the cell's plain text, less the first."""
    letters = {letter: ord(letter) for letter in sorted({" ", *"".join(phrases)})}
    for point, plain in zip(program["letter.from"], program["letter.to"], strict=True):
        letters[chr(int(point))] = int(plain)
    characters = graph.add("Tokenizer", cell, mark=0, mincharnum=1, pad_value="", separators=[""])
    points = graph.add(
        "LabelEncoder",
        graph.add("Reshape", characters, graph.integers(-1)),
        keys_tensor=tensor(list(letters), object),
        values_tensor=tensor(list(letters.values()), np.int64),
        default_tensor=tensor([_IN_NO_PHRASE], np.int64),
    )
    is_kept = graph.add("Greater", points, graph.integers(_LEFT_OUT))
    points = graph.add("Compress", points, is_kept, axis=0)

    earlier = graph.add("Slice", points, graph.integers(0), graph.integers(-1))
    later = graph.add("Slice", points, graph.integers(1), graph.integers(np.iinfo(np.int64).max))
    are_spaces = (graph.add("Equal", each, graph.integers(ord(" "))) for each in (earlier, later))
    return graph.add("Compress", later, graph.add("Not", graph.add("And", *are_spaces)), axis=0)


def _sums(graph: Graph, points: str, phrases: list[str], numbers: NDArray[Any]) -> str:
    # Every plain text has a space, so with that as one more phrase no sum is over nothing.
    phrases, numbers = [*phrases, " "], np.vstack([numbers, np.zeros(numbers.shape[1])])
    order = sorted(range(len(phrases)), key=lambda k: len(phrases[k]))
    counts = np.bincount([len(phrase) for phrase in phrases]).tolist()
    found = graph.add(
        "TfIdfVectorizer",
        points,
        mode="TF",
        min_gram_length=1,
        max_gram_length=len(counts) - 1,
        max_skip_count=0,
        pool_int64s=[ord(letter) for k in order for letter in phrases[k]],
        ngram_counts=list(accumulate(n * count for n, count in enumerate(counts[:-1]))),
        ngram_indexes=order,
    )
    # Single precision holds a phrase's number exactly, but not their sum.
    own = graph.add("Gather", graph.constant(numbers, np.float32), graph.add("NonZero", found))
    return graph.add("ReduceSum", graph.cast(own, np.float64), graph.integers(0, 1), keepdims=0)
