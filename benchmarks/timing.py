"""Timing contenders side by side, and printing the result."""

import gc
import statistics
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

THREADS = 2


def race(
    contenders: Mapping[str, Callable[[], object]],
    repeats: int = 7,
    budget: float = 8,
    pause: float = 0.03,
) -> dict[str, float]:
    """The median seconds of each contender, over interleaved repeats.

    A contender sits out the remaining rounds once it has used `budget` seconds. The `pause`
    before each call lets a peer's OpenMP threads stop spinning.
    """
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(repeats):
        for name, call in contenders.items():
            if sum(times[name]) > budget:
                continue
            gc.collect(0)
            time.sleep(pause)
            start = time.perf_counter()
            call()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(samples) for name, samples in times.items()}


def looped(call: Callable[[], object], count: int) -> Callable[[], None]:
    """`call`, that many times, for what is too quick to time once."""

    def loop() -> None:
        for _ in range(count):
            call()

    return loop


def _status_bytes(field: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(field))


class Cost(NamedTuple):
    """The peak extra memory of a call, and its time."""

    bytes: int
    seconds: float


def _measure(prepare: Callable[[], Callable[[], object]]) -> Cost:
    call = prepare()
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before, start = _status_bytes("VmRSS"), time.perf_counter()
    call()
    return Cost(_status_bytes("VmHWM") - before, time.perf_counter() - start)


def measure(prepare: Callable[[], Callable[[], object]]) -> Cost:
    """The cost of the call that `prepare` returns, in a fresh process. Linux only."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measure, prepare).result()


def _prepare_fit(model: Any, load: Callable[[], tuple[Any, Any]]) -> Callable[[], object]:
    return partial(model.fit, *load())


def measure_fit(model: Any, load: Callable[[], tuple[Any, Any]]) -> Cost:
    return measure(partial(_prepare_fit, model, load))


def duration(seconds: float) -> str:
    """Three digits, in a unit that suits them."""
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= 0.9995 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-6:.3g} µs"


def ratio(value: float) -> str:
    """Three digits, or four where three would need an exponent."""
    return f"{value:.{3 if value < 999.5 else 4}g}"


def beside_peer(seconds: Mapping[str, float]) -> dict[str, object]:
    """The columns for a race of vectorforge, which comes first, and one peer."""
    (_, ours), (peer, theirs) = seconds.items()
    return {
        "vectorforge": duration(ours),
        "Peer": f"{peer} {duration(theirs)}",
        "× peer": ratio(theirs / ours),
    }


def print_table(title: str, rows: Iterable[Mapping[str, object]]) -> None:
    """Prints Markdown, a row as soon as it is measured. The first row names the columns."""
    print(f"\n### {title}\n")
    columns: list[str] = []
    for row in rows:
        if not columns:
            columns = list(row)
            print("| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
        print("| " + " | ".join(str(row.get(name, "")) for name in columns) + " |", flush=True)
