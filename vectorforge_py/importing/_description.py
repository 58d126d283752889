"""Another library's model, as Treelite reads it and as cpp/core/importing/import.hpp takes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from .._data.spelling import label_texts

_LINKS = {
    "identity": "identity",
    "exponential": "log",
    "sigmoid": "logit",
    "softmax": "softmax",
    "max_index": "softmax",
}


def refuse(reason: str) -> NoReturn:
    """Raises the error of a model that cannot be imported."""
    raise ValueError(f"this model cannot be imported exactly: {reason}")


class Labels(NamedTuple):
    """The labels of a column, in the order of their codes."""

    values: Sequence[Any]
    is_ordered: bool = False
    """Whether the trees compare the codes as numbers."""


class Trees:
    """The trees of a Treelite model, end to end."""

    def __init__(self, model: Any, count: int | None = None) -> None:
        self._model = model  # The arrays that Treelite gives are views of it.
        self._trees = [model.get_tree_accessor(t) for t in range(count or model.num_tree)]
        if not self._trees:
            refuse("it has no trees")
        self.sizes = [len(each.get_field("cleft")) for each in self._trees]
        self.width: int = model.num_feature

    def header(self, name: str) -> Any:
        """One of Treelite's fields of the whole model."""
        return self._model.get_header_accessor().get_field(name)

    def __getitem__(self, name: str) -> NDArray[Any]:
        """One of Treelite's fields of each tree."""
        return np.concatenate([each.get_field(name) for each in self._trees])

    def optional(self, name: str) -> NDArray[np.float64]:
        """A statistic of each node, or 0 where a tree lacks it."""
        fields = (each.get_field(name) for each in self._trees)
        pairs = zip(fields, self.sizes, strict=True)
        return np.concatenate([own if len(own) else np.zeros(size) for own, size in pairs])

    def leaf_values(self) -> NDArray[Any]:
        """The number of each leaf, or its vector of them."""
        is_leaf = self["cleft"] < 0
        if np.prod(self.header("leaf_vector_shape")) == 1 and not len(self["leaf_vector"]):
            return self["leaf_value"][is_leaf]
        vectors = [each.get_field("leaf_vector") for each in self._trees]
        starts = np.repeat(np.cumsum([0, *map(len, vectors[:-1])]), self.sizes)
        starts += self["leaf_vector_begin"].astype(np.int64)
        width = int(np.prod(self.header("leaf_vector_shape")))
        return np.asarray(np.concatenate(vectors)[starts[is_leaf, None] + np.arange(width)])

    def list_sizes(self) -> NDArray[np.int64]:
        """How many codes each node lists."""
        return np.asarray(self["category_list_end"] - self["category_list_begin"], np.int64)

    def listed_codes(self) -> dict[int, NDArray[Any]]:
        """For each column that is split by its categories, the codes that any split lists."""
        columns, codes = np.repeat(self["split_index"], self.list_sizes()), self["category_list"]
        return {int(j): np.unique(codes[columns == j]) for j in np.unique(columns)}

    def link(self, objective: str) -> str:
        """Our name for what turns the scores into predictions."""
        found = _LINKS.get(self.header("postprocessor"))
        return found or refuse(f"vectorforge has no link like that of the objective {objective}")


@dataclass
class Description:
    """What a library's own module adds to the trees."""

    library: str
    trees: Trees
    names: Sequence[str]
    labels: dict[int, Labels]
    classes: NDArray[Any] = field(default_factory=lambda: np.empty(0))
    unseen_is_missing: bool = False
    """Whether an unseen category goes with the missing values, and not with the unlisted labels."""
    more: dict[str, Any] = field(default_factory=dict)
    """Further arrays for the core, and any that replace Treelite's."""

    def arrays(self) -> dict[str, Any]:
        """The whole model, for the core."""
        trees = self.trees
        outputs = np.maximum(trees.header("class_id"), trees.header("target_id"))
        rows, hessians = trees.optional("data_count"), trees.optional("sum_hess")
        arrays = {
            "from": self.library,
            "type": "GradientBoosting",
            "initial": trees.header("base_scores"),
            "scale": 1,
            "trees.size": trees.sizes,
            "trees.output": outputs,
            "nodes.left": trees["cleft"],
            "nodes.right": trees["cright"],
            "nodes.column": trees["split_index"],
            "nodes.threshold": trees["threshold"],
            "nodes.missing_left": trees["default_left"],
            "nodes.gain": trees.optional("gain"),
            "nodes.rows": rows,
            "nodes.weight": hessians if hessians.any() else rows,
            "leaves.value": trees.leaf_values(),
        }
        arrays |= self._columns() | self._classes() | self.more
        arrays |= self._categories(arrays["nodes.column"])
        return {
            name: value.astype(np.float64) if isinstance(value, np.ndarray) else value
            for name, value in arrays.items()
        }

    def _columns(self) -> dict[str, Any]:
        labels = [self.labels.get(j) for j in range(self.trees.width)]
        return {
            "columns.name": list(self.names),
            "columns.kind": [
                "number" if not each else "ordered" if each.is_ordered else "category"
                for each in labels
            ],
            "columns.levels": [len(each.values) if each else 0 for each in labels],
            "levels.label": [text for each in labels if each for text in label_texts(each.values)],
        }

    def _classes(self) -> dict[str, Any]:
        labels = self.classes.tolist()
        if labels and all(isinstance(label, bool) for label in labels):
            return {"classes.kind": "boolean", "classes.label": labels}
        if all(isinstance(label, int | float) and abs(label) <= 2**53 for label in labels):
            return {"classes.kind": "number", "classes.label": labels}
        return {"classes.kind": "text", "classes.label": label_texts(labels)}

    def _categories(self, columns: NDArray[Any]) -> dict[str, Any]:
        trees = self.trees
        sizes, lists_right = trees.list_sizes(), trees["category_list_right_child"] != 0
        is_ordered = np.isin(columns, [j for j, each in self.labels.items() if each.is_ordered])
        is_missing = is_ordered | self.unseen_is_missing
        return {
            "nodes.level": trees["category_list"],
            "nodes.lefts": np.where(lists_right, 0, sizes),
            "nodes.rights": np.where(lists_right, sizes, 0),
            "nodes.others_left": lists_right,
            "nodes.unseen_left": np.where(is_missing, trees["default_left"], lists_right),
            "lists_one_side": not self.unseen_is_missing,
        }


def booster_classes(x: Any, link: str, scores: int, objective: str) -> NDArray[Any]:
    """The classes of a LightGBM or XGBoost model with that many scores, or none for numbers."""
    has_classes = link in ("logit", "softmax")
    if link == "logit" and scores > 1:
        refuse("it predicts several labels for each row")
    if hasattr(x, "get_params") and has_classes != hasattr(x, "predict_proba"):
        refuse(
            f"a {type(x).__name__} does not go with the objective {objective}; import its booster"
        )
    return np.asarray(getattr(x, "classes_", np.arange(max(2, scores) if has_classes else 0)))


def in_model_order(X: Any, names: Sequence[str], spell: Callable[[Any], str] = str) -> Any:
    """The columns of the user's frame that the model names, which spells them with `spell`."""
    if not (names and hasattr(X, "iloc")):
        return X
    positions = {spell(name): j for j, name in enumerate(X.columns)}
    for name in names:
        if name not in positions:
            raise ValueError(f'X must have the model\'s columns, but lacks "{name}"')
    return X.iloc[:, [positions[name] for name in names]]


def frame_categories(X: Any, width: int) -> dict[int, list[Any]]:
    """The categories of each Categorical of the user's frame, by position."""
    if len(getattr(X, "dtypes", ())) != width:
        raise ValueError(f"X must be a pandas data frame with the model's {width} columns")
    return {j: list(kind.categories) for j, kind in enumerate(X.dtypes) if kind == "category"}


def code_labels(trees: Trees, column: int, known: Sequence[int] = ()) -> Labels:
    """The labels of a column that held the codes themselves."""
    return Labels(range(1 + int(max([0, *known, *trees.listed_codes().get(column, ())]))))
