"""Time the whole jobs, small and large, beside what pandas and scikit-learn take for theirs."""

import io
import os
import subprocess
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from measure import milliseconds, save
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

import yield_kmeans as yk
from yield_kmeans.examples.simulated import simulated_unit
from yield_kmeans.report.csv import write_csv

SCRIPT = """
import sys, pandas as pd
from sklearn.cluster import KMeans
table = pd.read_csv(sys.argv[1], index_col=0, parse_dates=True)
yields = table.iloc[:, 2:].div(table.iloc[:, :2].sum(axis=1), axis=0).dropna()
print(KMeans(3, random_state=0).fit(yields).cluster_centers_)
"""


def peak_megabytes(work: Callable[[], object]) -> float:
    """The most memory that `work` holds at once, as Python, NumPy and Numba allocate it."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return round(peak / 1e6, 1)


def clean_yields(history: pd.DataFrame) -> pd.DataFrame:
    return history.iloc[:, 2:].div(history.iloc[:, :2].sum(axis=1), axis=0)


def silhouette_sweep(X: pd.DataFrame) -> list[float]:
    return [silhouette_score(X, KMeans(k, random_state=0).fit_predict(X)) for k in range(2, 9)]


def draw(routes: yk.Routes) -> None:
    for kind in ("timeline", "profiles", "days"):
        routes.plot(kind).figure.savefig(io.BytesIO())
    plt.close("all")


def at_size(rows: int, folder: Path) -> list[dict[str, object]]:
    """Each job on the simulated cracker. The peer gets the same days without faults, as yields."""
    history, path = yk.simulated_cracker(rows).history, folder / "history.csv"
    yields = clean_yields(yk.simulated_cracker(rows, faults=False).history)
    with path.open("wb") as file:
        write_csv(history, file, for_excel=False)
    routes = yk.find_routes(history, 3)
    jobs = {
        "read_history": (
            partial(yk.read_history, path),
            partial(pd.read_csv, path, index_col=0, parse_dates=True),
        ),
        "find_routes, k given": (
            partial(yk.find_routes, history, 3),
            partial(KMeans(3, random_state=0).fit, yields),
        ),
        "find_routes, k found": (
            partial(yk.find_routes, history),
            partial(silhouette_sweep, yields) if rows < 1e4 else None,
        ),
        "Routes.predict": (partial(routes.predict, history), None),
        "fit_yield_model": (partial(yk.fit_yield_model, history, routes), None),
        "three plots": (partial(draw, routes), None),
        "write_report": (partial(yk.write_report, routes, folder / "report"), None),
    }
    return [
        {
            "job": job,
            "rows": rows,
            "ours": milliseconds(ours),
            "peer": peer and milliseconds(peer),
            "MB": peak_megabytes(ours),
        }
        for job, (ours, peer) in jobs.items()
    ]


def whole_process(folder: Path) -> list[dict[str, object]]:
    """A fresh Python process on four years of days, with and without compiled code on disk."""
    path = folder / "small.csv"
    yk.simulated_cracker().history.to_csv(path)

    def run(*arguments: str, cache: str) -> None:
        environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / cache)}
        subprocess.run(
            [sys.executable, "-c", *arguments], env=environment, check=True, capture_output=True
        )

    def ours(cache: str) -> None:
        run(
            "from yield_kmeans.report.cli import main; main()",
            "fit",
            str(path),
            "-k",
            "3",
            cache=cache,
        )

    ours("kept")
    script = milliseconds(partial(run, SCRIPT, str(path), cache="kept"), budget=5)
    warm, cold = (
        milliseconds(partial(ours, "kept"), budget=5),
        milliseconds(lambda: ours(f"new{time.time()}"), 10),
    )
    times = {"yield-kmeans fit": warm, "yield-kmeans fit, first call ever": cold}
    return [{"job": job, "rows": 1461, "ours": took, "peer": script} for job, took in times.items()]


def fit_memory() -> list[dict[str, object]]:
    """Extra memory in `fit`, over the size of the input."""
    X = np.ascontiguousarray(simulated_unit(seed=11, k=12, days=2_000_000).history)
    tables = {
        "array, 4 outputs": X[:, :4].copy(),
        "array, 12 outputs": X,
        "DataFrame in one piece": pd.DataFrame(X),
        "DataFrame in separate columns": pd.DataFrame(dict(enumerate(X.T.copy())), copy=False),
    }
    models = {
        "default": yk.YieldKMeans(4),
        "refine=False": yk.YieldKMeans(4, refine=False),
        "hierarchical": yk.HierarchicalYieldKMeans(4),
    }
    results = []
    for kind, table in tables.items():
        peaks = {
            name: peak_megabytes(partial(model.fit(table).fit, table))
            for name, model in models.items()
        }
        results.append(
            {"input": kind}
            | {name: round(peak / (table.size * 8e-6), 2) for name, peak in peaks.items()}
        )
    return results


if __name__ == "__main__":
    plt.switch_backend("agg")
    warnings.simplefilter("ignore")  # one table for the memory test runs out of rounds
    with TemporaryDirectory() as scratch:
        sized = [
            job for rows in (3_650, 500_000, 5_000_000) for job in at_size(rows, Path(scratch))
        ]
        save("jobs", sized + whole_process(Path(scratch)))
    save("memory", fit_memory())
