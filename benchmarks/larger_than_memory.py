"""Fit from Parquet that is over twice the workers' memory, once undisturbed and once losing a worker."""

import os
import signal
import time
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer

import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask_ml.cluster import KMeans as DaskKMeans
from distributed import Client, LocalCluster
from measure import save

from yield_kmeans import YieldKMeans

WORKERS, WORKER_BYTES = 2, 800_000_000
FILES, ROWS_PER_FILE, OUTPUTS, K = 120, 300_000, 12, 4


def write_history(folder: Path) -> None:
    rng = np.random.default_rng(0)
    profiles = rng.dirichlet(np.full(OUTPUTS, 30.0), K)
    for part in range(FILES):
        X = profiles[rng.integers(K, size=ROWS_PER_FILE)] + rng.normal(
            0, 0.004, (ROWS_PER_FILE, OUTPUTS)
        )
        pd.DataFrame(X).add_prefix("cut ").to_parquet(
            folder / f"{part:03}.parquet", use_dictionary=False
        )


def timed_fit(model, X) -> tuple[float, np.ndarray]:
    start = time.perf_counter()
    centers = model.fit(X).cluster_centers_
    return round(time.perf_counter() - start, 1), centers


def compare(folder: Path) -> list[dict[str, object]]:
    table = pd.read_parquet(folder)
    YieldKMeans(K).fit(table[:100_000])  # compile first
    runs = {
        f"in memory, refine={refine}": timed_fit(YieldKMeans(K, refine=refine), table)
        for refine in (True, False)
    }
    del table
    options = {"threads_per_worker": 1, "memory_limit": WORKER_BYTES, "dashboard_address": None}
    with (
        LocalCluster(n_workers=WORKERS, host="127.0.0.1", **options) as cluster,
        Client(cluster) as client,
    ):
        lazy = dd.read_parquet(folder)
        for refine in (True, False):
            runs[f"Dask, refine={refine}"] = timed_fit(YieldKMeans(K, refine=refine), lazy)
        victim = min(client.run(os.getpid).values())
        Timer(runs["Dask, refine=True"][0] / 3, os.kill, (victim, signal.SIGKILL)).start()
        runs["Dask, a worker killed, refine=True"] = timed_fit(YieldKMeans(K), lazy)
        assert victim not in client.run(os.getpid).values()
        runs["dask-ml"] = timed_fit(DaskKMeans(K, random_state=0), lazy.to_dask_array(lengths=True))
    results = []
    for name, (seconds, centers) in runs.items():
        expected = runs[f"in memory, refine={'False' not in name}"][1]
        results.append(
            {"fit": name, "seconds": seconds, "same bits": np.array_equal(centers, expected)}
        )
    return results


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with TemporaryDirectory() as scratch:
        write_history(Path(scratch))
        size = sum(path.stat().st_size for path in Path(scratch).iterdir())
        assert size > 2 * WORKERS * WORKER_BYTES
        print(
            f"{size / 1e9:.1f} GB of Parquet, for workers with {WORKERS * WORKER_BYTES / 1e9} GB in all"
        )
        save("dask", compare(Path(scratch)))
