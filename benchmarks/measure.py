"""Timing and saving, shared by the benchmarks."""

import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd

RESULTS = Path(__file__).with_name("results")


def milliseconds(work: Callable[[], object], budget: float = 0.4) -> float:
    """The best time of as many runs as fit in `budget` seconds: three, unless they are slow."""
    time.sleep(0.05)  # let the last contender's threads stop spinning
    times: list[float] = []
    while sum(times) < budget or (len(times) < 3 and sum(times) < 5 * budget):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(f"{min(times) * 1000:.3g}")


def save(name: str, rows: list[dict[str, object]]) -> None:
    """Print a table of results, and keep it for the benchmark page."""
    table = pd.DataFrame(rows)
    print(table.to_string(index=False), end="\n\n", flush=True)
    table.to_csv(RESULTS / f"{name}.csv", index=False)
