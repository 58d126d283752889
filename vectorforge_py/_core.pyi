"""The compiled core. Bad input is a ValueError whose message is meant for the user."""

from collections.abc import Callable, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from ._data.labels import Examples
from ._data.table import Data, Table

class Model:
    """A fitted tree model. It never changes, so any number of threads may use it."""

    def __init__(self, stored: bytes, /) -> None: ...
    def locate(self, names: list[str], count: int, /) -> list[int]: ...
    def to_bytes(self) -> bytes: ...
    def query(
        self, name: str, table: Data, n_jobs: int | None, /, **arguments: object
    ) -> NDArray[Any]:
        """A row of results for each row: int64 for classes and leaves, and else float64.

        See cpp/core/api/query.hpp.
        """

    def query_against(
        self, name: str, table: Data, background: Data, n_jobs: int | None, /, **arguments: object
    ) -> NDArray[Any]:
        """The same for an "explanation" or "reasons" that compare each row with a background."""

    def query_record(
        self, name: str, record: dict[Any, Any], n_jobs: int | None, /, **arguments: object
    ) -> NDArray[Any] | None:
        """The same for one record, or None unless it is plain. See cpp/python/record.hpp."""

    def inspect(self, question: str, /, **arguments: object) -> dict[str, Any]:
        """Named float arrays and lists of text. See cpp/core/api/inspection.hpp."""

    def partial_dependence(
        self, table: object, n_jobs: int | None, /, **arguments: object
    ) -> dict[str, Any]:
        """See cpp/core/explain/dependence.hpp."""

    def permute_rows(
        self, examples: object, n_jobs: int | None, /, **arguments: object
    ) -> dict[str, Any]:
        """See cpp/core/explain/permutation.hpp."""

    def prune(self, *, alpha: float) -> Model: ...
    def scorecard(self, **arguments: Any) -> Model: ...
    def tree(self, index: int, learning_rate: float = 1.0, /) -> Model: ...
    def first_difference(self, other: Model, /) -> str: ...

class Schema:
    """The names, kinds and categories of a table's columns."""

    def merge(self, other: Schema, /) -> Schema: ...
    def resolve(self) -> Schema:
        """Decides what each column of plain text holds, once all partitions are merged."""
    @property
    def formats(self) -> dict[str, str]:
        """The format of each column's text, by the column's name."""

class TextTallies:
    """What partitions hold in their plain text. See cpp/core/distributed/text_tally.hpp."""

    def merge(self, other: TextTallies, /) -> TextTallies: ...
    def settle(self, merged: Schema, /) -> tuple[Schema, TextTallies, list[int]]:
        """Both without the withheld cells, and the columns that must be spelled out."""

    def resolve(self, settled: Schema, /) -> Schema:
        """Decides what each column of plain text holds."""

Packed = NDArray[np.uint64]
"""Keys of rows, a sample of them, or new weights. See cpp/core/distributed/copy_finder.hpp."""
CopyRule = tuple[bool, bool]
MergedCopies = tuple[int, float]
"""How many copies were merged, and the heaviest weight that this gave."""
Extent = tuple[int, int, Packed | None, int]
"""A partition's rows, its places, its new weights, and its first row in the table."""
RowBundle = tuple[NDArray[np.float64], list[str]]
"""Some rows of a partition. See cpp/core/distributed/gathered_rows.hpp."""

class TablePlan:
    """The plan of a fit on a partitioned table. See cpp/core/distributed/table_plan.hpp.

    A place is a row's index among the table's rows of positive weight.
    """

    classes: int
    places_of_representatives: list[float]
    example_rows: list[int]
    population: int
    merges_copies: bool
    derives: bool
    def key_partition(self, partition: Examples, extent: Extent, /) -> tuple[Packed, Packed]:
        """The keys of the rows of positive weight, and a sample of them."""

    def copy_rule(self, sample: Packed, /) -> CopyRule | None: ...
    def copies_matter(self, copies: int, /) -> bool: ...
    def studied_rows(self, partition: Examples, extent: Extent, /) -> RowBundle: ...
    def study(
        self, bundles: Sequence[RowBundle], poll: Callable[[], None], n_jobs: int | None, /
    ) -> dict[str, Any]:
        """Derives the features, in the form that a plan's `with_features` takes."""

    def study_bytes(self, text_bytes: int, threads: int, /) -> int: ...
    def feature_bytes(self, rows: int, /) -> int: ...

def merge_samples(parts: Sequence[Packed], /) -> Packed: ...
def deal_keys(keys: Packed, rule: CopyRule, buckets: int, /) -> list[Packed]: ...
def merge_bucket(
    pieces: Sequence[Packed], rule: CopyRule, /
) -> tuple[list[MergedCopies], list[Packed]]:
    """For each piece, what was merged in it, and its new weights."""

class ForestPlan(TablePlan):
    """See cpp/core/distributed/forest_plan.hpp."""

    width: int
    ntrees: int
    draws: int
    @overload
    def __init__(
        self,
        parameters: dict[str, Any],
        schema: Schema,
        representatives: Examples,
        counts: list[float],
        merged: MergedCopies,
        /,
    ) -> None: ...
    @overload
    def __init__(self, forest: ForestPlan, column: int, /) -> None: ...
    def with_features(self, features: dict[str, Any], /) -> ForestPlan: ...
    def max_leaves(self, draws: int, /) -> int: ...
    def places(self, first: int, last: int, /) -> NDArray[np.uint64]: ...
    def gather(
        self,
        partition: Examples,
        extent: Extent,
        wanted: list[NDArray[np.uint64]],
        /,
    ) -> tuple[int, list[NDArray[np.float64]]]:
        """The partition's fingerprint, and the gathered rows for each list of places."""

    def grow(
        self,
        first: int,
        last: int,
        places: NDArray[np.uint64],
        rows: NDArray[np.float64],
        n_jobs: int | None,
        /,
    ) -> Model: ...
    def join(self, parts: Sequence[Model], fingerprint: int, /) -> Model: ...
    def fallback_columns(self, forest: Model, /) -> list[int]: ...
    @staticmethod
    def add_fallback(forest: Model, column: int, parts: Sequence[Model], /) -> Model: ...

Sketches = NDArray[np.float64]

class BoostingPlan(TablePlan):
    """See cpp/core/distributed/boosting_plan.hpp."""

    alignment: int
    needs_one_worker: bool
    def __init__(
        self,
        parameters: dict[str, Any],
        schema: Schema,
        representatives: Examples,
        counts: list[float],
        rows: int,
        has_validation: bool,
        merged: MergedCopies,
        /,
    ) -> None: ...
    @staticmethod
    def check(parameters: dict[str, Any], /) -> None: ...
    def check_validation(self, validation: Examples, /) -> None: ...
    @property
    def relies_on_validation(self) -> bool: ...
    def search_overlap(
        self, overlap: Overlap, partition: Examples, extent: Extent, /
    ) -> Packed: ...
    def weigh_overlap(self, overlap: Overlap, evidence: Packed, /) -> NDArray[np.float64]:
        """The validation set's new weights, or none if it has no copies of training rows."""

    def with_features(self, features: dict[str, Any], /) -> BoostingPlan: ...
    def fit_gathered(
        self,
        bundles: Sequence[RowBundle],
        validation: Examples | None,
        poll: Callable[[], None],
        n_jobs: int | None,
        /,
    ) -> Model: ...
    def gathered_bytes(self, text_bytes: int, threads: int, /) -> int: ...
    def shard_bytes(self, rows: int, threads: int, /) -> int: ...
    def find_bins(self) -> BinFinder: ...
    def sketch(self, partition: Examples, extent: Extent, questions: Sketches, /) -> Sketches: ...

class Overlap:
    def __init__(self, plan: BoostingPlan, validation: Examples, /) -> None: ...

class BinFinder:
    def questions(self) -> Sketches: ...
    def answer(self, filled: Sketches, /) -> None: ...
    def bins(self) -> Sketches: ...
    def most_bytes(self, rows: int, /) -> int: ...

def merge_sketches(parts: Sequence[Sketches], /) -> Sketches: ...

class RowCoder:
    def __init__(self, plan: BoostingPlan, bins: Sketches, /) -> None: ...
    def code(
        self, partition: Examples, extent: Extent, /
    ) -> tuple[NDArray[np.uint16], NDArray[np.float64]]: ...

class ShardTable:
    def __init__(self, coder: RowCoder, index: int, first: int, last: int, /) -> None: ...
    def add(
        self, codes: NDArray[np.uint16], numbers: NDArray[np.float64], first_row: int, /
    ) -> int: ...
    def fit(
        self,
        validation: Examples | None,
        exchange: Callable[[NDArray[np.uint64], bool], NDArray[np.uint64]],
        poll: Callable[[], None],
        n_jobs: int | None,
        /,
    ) -> Model: ...

def survey(
    parameters: dict[str, Any], partition: Examples, spelled_out: Sequence[int], /
) -> tuple[Schema, TextTallies, Schema, list[int], list[float]]:
    """A partition's schema, its tallies, its groups' and times' schema, and its representatives.

    Those are their rows and counts. See cpp/core/distributed/survey.hpp.
    """

def fit_part(
    parameters: dict[str, Any],
    training: Examples,
    earlier: Model | None,
    first: int,
    last: int,
    n_jobs: int | None,
    /,
) -> Model:
    """Validates a forest's fit as `fit` does, but grows only the trees in that range."""

def join_forests(parts: Sequence[Model], /) -> Model: ...
def abridged(model: Model, /) -> Model:
    """The model without the labels that its predictions do not need."""

def thread_count(n_jobs: int, cores: int, /) -> int: ...
def fit(
    type: str,
    parameters: dict[str, Any],
    training: Examples,
    validation: Examples | None,
    earlier: Model | None,
    n_jobs: int | None,
    shows_progress: bool,
    functions: object,
    /,
) -> tuple[Model, list[int]]:
    """Returns the model and, for each class, the index of a row that has that class."""

def import_model(arrays: dict[str, Any], /) -> bytes:
    """The model file of another library's trees. See cpp/core/importing/import.hpp."""

def unknown_argument(callee: str, name: str, known: list[str], others: list[str], /) -> str:
    """An error message. See cpp/core/api/foreign_names.hpp."""

def implies_classes(parameters: dict[str, Any], /) -> bool:
    """Whether `mode` is left open, and another parameter is one that only suits classes."""

def is_missing_marker(cell: bytes, /) -> bool:
    """Whether UTF-8 text is a way to write "no value", such as "NA" or "?"."""

def locate_like(
    wanted: Sequence[str], width: int, names: Sequence[str], count: int, /
) -> list[int]:
    """Finds `width` columns, named `wanted` or unnamed, among `count` columns with these names."""

def parameter_table(type: str, /) -> dict[str, list[str]]:
    """A model's parameters, as the columns name, type, default, range and meaning."""

def stored_type(stored: bytes, /) -> str: ...
def stored_metadata(stored: bytes, /) -> dict[str, list[str]]: ...
def with_metadata(stored: bytes, keys: list[bytes], values: list[bytes], /) -> bytes: ...
def export_model(stored: bytes, target: str, /, **arguments: object) -> dict[str, Any]:
    """See cpp/core/api/exports.hpp."""

def write_atomically(path: bytes, contents: bytes, /) -> None: ...
def instruction_set() -> str:
    """The vector kernels in use: "avx512", "avx2" or "portable"."""

def fit_arrays(
    type: str,
    parameters: dict[str, Any],
    data: Examples | Data,
    has_y: bool,
    n_jobs: int | None,
    /,
) -> dict[str, Any]:
    """The arrays of a model that is not made of trees. See cpp/core/baselines/array_model.hpp."""

def query_arrays(
    arrays: dict[str, Any], table: Data, probabilities: bool, n_jobs: int | None, /
) -> NDArray[np.float64]: ...
def pack_arrays(arrays: dict[str, Any], /) -> bytes: ...
def check_arrays(arrays: dict[str, Any], /) -> None:
    """Raises ValueError if these results of a fit could not be saved and loaded."""

def unpack_arrays(stored: bytes, /) -> dict[str, Any]: ...
def pack_composite(arrays: dict[str, Any], steps: Sequence[bytes], /) -> tuple[bytes, bytes]:
    """The bytes of a pipeline's file that go before and after the files of its steps."""

def unpack_composite(stored: bytes, /) -> tuple[dict[str, Any], list[bytes]]:
    """A pipeline's arrays, and the file of each step, which is empty for an absent one."""

def finish_linear_fit(fit: dict[str, Any], /) -> dict[str, Any]:
    """A linear model's coefficients in the table's own units. See cpp/core/baselines/linear.hpp."""

def find_best_k(examples: Examples, arguments: dict[str, Any], n_jobs: int | None, /) -> float: ...
def split_rows(rows: int, arguments: dict[str, Any], /) -> tuple[NDArray[np.uint64], int]:
    """The rows in a random order, and how many of the first ones train."""

def varying_columns(table: Data, arguments: dict[str, Any], /) -> list[int]: ...
def fit_least_squares(
    system: object, rows: int, sd: NDArray[np.float64], penalty: float, /
) -> list[float]:
    """`system` has the operations of cpp/core/baselines/least_squares.hpp."""

def fit_logistic(design: object, targets: NDArray[np.float64], classes: int, /) -> dict[str, Any]:
    """`design` has the fields of a DesignMatrix. See cpp/core/baselines/logistic.hpp."""

def compute_metric(
    name: str,
    pairs: list[tuple[tuple[Table, dict[str, Any]], ...]],
    sample_weight: tuple[Table, dict[str, Any]] | None,
    positive: tuple[Table, dict[str, Any]] | None,
    /,
) -> dict[str, Any]:
    """`pairs` has y_true and y_pred for each column of y. See cpp/core/metrics/metrics.hpp."""

def confusion_stats(matrix: dict[str, Any], /) -> dict[str, Any]: ...
def spell_labels(type: str, labels: dict[str, Any], /) -> list[str]:
    """Numbers, booleans or times as text. See cpp/core/data/spelling.hpp."""
