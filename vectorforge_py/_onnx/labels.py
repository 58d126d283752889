"""Finding the cells of a column of text among a model's labels."""

from typing import Any

import numpy as np

from .graph import Graph, tensor


def any_of(points: list[int]) -> str:
    """A regular expression for one of those code points."""
    return "[" + "".join(rf"\x{{{point:x}}}" for point in points) + "]"


class Labels:
    """Translates `lookup` steps. `spaces` are the code points that the core trims from a label."""

    def __init__(self, graph: Graph, spaces: list[int]) -> None:
        self._graph = graph
        space = any_of(spaces)
        self._has_space = f"(?s){space}.*|.*{space}"
        self._trimmed: dict[str, tuple[str, str]] = {}
        self._checks = 0

    def look_up(self, column: str, labels: list[str], numbers: Any) -> str:
        """The number of each cell's label, as a matrix of one column."""
        graph = self._graph
        trimmed, is_untrimmed = self._trim(column)
        count = len(labels)

        def positions(cells: str) -> str:
            return graph.add(
                "LabelEncoder",
                cells,
                keys_tensor=tensor([*labels, ""], object),
                values_tensor=tensor([*range(count), count + 1], np.int64),
                default_tensor=tensor([count], np.int64),
            )

        exact = positions(column)
        is_other = graph.add("Equal", exact, graph.constant(count, np.int64))
        # ONNX cannot raise an error, but an index out of range gives one with the node's name.
        beyond = graph.constant(len(numbers), np.int64)
        retried = graph.add("Where", is_untrimmed, beyond, positions(trimmed))
        self._checks += 1
        found = graph.add(
            "Gather",
            graph.constant(numbers),
            graph.add("Where", is_other, retried, exact),
            name=f'column "{column}" has a label with a tab or other space around it that ONNX '
            f"cannot trim; trim it first ({self._checks})",
        )
        return graph.add("Unsqueeze", found, graph.integers(1))

    def _trim(self, column: str) -> tuple[str, str]:
        """The cells without plain spaces around them, and whether any other space is left."""
        if column not in self._trimmed:
            graph = self._graph
            # One more cell makes sure that the split has a column, even if all others are empty.
            padded = graph.add("Concat", column, graph.constant(["."], object), axis=0)
            parts, _ = graph.add_several("StringSplit", [padded], 2, maxsplit=0)
            first = graph.add("Gather", parts, graph.constant(0, np.int64), axis=1)
            cells = graph.add("Slice", first, graph.integers(0), graph.integers(-1))
            is_untrimmed = graph.add("RegexFullMatch", cells, pattern=self._has_space)
            self._trimmed[column] = cells, is_untrimmed
        return self._trimmed[column]
