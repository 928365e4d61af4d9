"""Time the estimators beside scikit-learn, scikit-learn-intelex and faiss, on the same data and threads.

The results have a row for each table and task. Each contender has its best time in milliseconds,
under its name, and its squared error over ours, under its name and "error". "times as fast" is the
fastest peer's time over ours, and "at our error" counts only the peers that reach our error.
"""

import pickle
import subprocess
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import faiss
import numpy as np
import pandas as pd
from measure import milliseconds, save
from sklearn.cluster import BisectingKMeans, KMeans

from yield_kmeans import HierarchicalYieldKMeans, YieldKMeans

# Rows, outputs, k, kind of data, container.
SHAPES = [
    (2_000, 4, 2, "separated", "array"),
    (2_000, 8, 4, "overlapping", "DataFrame"),
    (3_650, 12, 5, "rounded", "array"),
    (3_650, 32, 12, "separated", "DataFrame"),
    (15_000, 10, 4, "separated", "columns"),
    (100_000, 4, 3, "overlapping", "array"),
    (100_000, 8, 5, "separated", "DataFrame"),
    (100_000, 16, 8, "rounded", "DataFrame"),
    (100_000, 32, 12, "overlapping", "array"),
    (300_000, 24, 10, "rounded", "columns"),
    (1_000_000, 8, 4, "rounded", "array"),
    (1_000_000, 16, 6, "overlapping", "DataFrame"),
    (1_000_000, 32, 12, "separated", "array"),
    (5_000_000, 4, 2, "separated", "array"),
    (5_000_000, 8, 5, "overlapping", "array"),
    (5_000_000, 12, 3, "separated", "DataFrame"),
]
MOST_ROUNDS = 30
SAME_ERROR = 1.01  # a peer reaches our squared error if it ends within 1% of it
BUDGET = 0.2  # seconds for the repeats of one contender
HERE = Path(__file__).parent


def simulate(rows: int, outputs: int, k: int, kind: str) -> tuple[np.ndarray, np.ndarray]:
    """Yields in no order of time, and a start of one row from each route."""
    rng = np.random.default_rng([rows, outputs, k])
    profiles = rng.dirichlet(np.full(outputs, 4.0)) + rng.normal(
        0, 0.07 / np.sqrt(outputs), (k, outputs)
    )
    route = rng.integers(k, size=rows)
    X = rng.normal(
        0, {"separated": 0.004, "overlapping": 0.025, "rounded": 0.01}[kind], (rows, outputs)
    )
    X += profiles[route]
    start = X[[np.argmax(route == r) for r in range(k)]]
    if kind == "rounded":  # and one row in a thousand has a spike
        X[rng.integers(rows, size=rows // 1000), 0] += rng.uniform(0.2, 1, rows // 1000)
        X = X.round(3)
    return X, start


def contain(X: np.ndarray, container: str) -> Any:
    """`X` as it is, as a DataFrame in one piece, or in separate columns as `read_csv` leaves it."""
    if container == "columns":
        return pd.DataFrame({f"cut {j}": line.copy() for j, line in enumerate(X.T)}, copy=False)
    return pd.DataFrame(X).add_prefix("cut ") if container == "DataFrame" else X


def faiss_fit(X: Any, k: int, start: np.ndarray | None = None, **options: int) -> Any:
    """Train faiss and label the rows, as the others' `fit` does. It works in float32."""
    single = np.ascontiguousarray(X, np.float32)
    model = faiss.Kmeans(X.shape[1], k, **options)
    model.train(single, init_centroids=start)
    return SimpleNamespace(cluster_centers_=model.centroids, labels_=model.assign(single)[1])


def intelex(X: Any, options: dict[str, Any], predict: bool = False) -> tuple[float, Any]:
    """The time and the result of scikit-learn-intelex, which runs under a Python of its own."""
    command = [HERE.parent / ".venv/intelex/bin/python", HERE / "intelex.py"]
    request = pickle.dumps((X, options, predict, BUDGET))
    return pickle.loads(subprocess.check_output(command, input=request))


def squared_error(X: np.ndarray, model: Any) -> float:
    """The total squared distance from the rows to the centroids that the model gives them."""
    total = 0.0
    for first in range(0, len(X), 10_000):
        some = slice(first, first + 10_000)
        total += ((X[some] - model.cluster_centers_[model.labels_[some]]) ** 2).sum()
    return total


class Race:
    """The contenders' times and results on one table."""

    def __init__(self, X: Any, contenders: dict[str, Callable[[], Any]]) -> None:
        self.X = np.asarray(X)
        self.times: dict[str, float] = {}
        self.models: dict[str, Any] = {}
        self.errors: dict[str, float] = {}
        for name, work in contenders.items():
            self.enter(name, work)

    def enter(self, name: str, work: Callable[[], Any]) -> None:
        time = milliseconds(lambda: self.models.update({name: work()}), BUDGET)
        self.record(name, time, self.models[name])

    def record(self, name: str, time: float, model: Any) -> None:
        self.times[name] = time
        self.models[name] = model
        self.errors[name] = squared_error(self.X, model)

    def check_agreement(self, share: float) -> None:
        for name, model in self.models.items():
            agreement = np.mean(model.labels_ == self.models["ours"].labels_)
            assert agreement > share, f"{name} agrees on only {agreement:.2%} of the rows"

    def times_as_fast(self, most_error: float = np.inf) -> float:
        """Beside the fastest peer whose error is at most so many times ours, if there is one."""
        limit = most_error * self.errors["ours"]
        peers = [name for name in self.times if name != "ours" and self.errors[name] <= limit]
        fastest = min((self.times[name] for name in peers), default=np.nan)
        return round(fastest / self.times["ours"], 2)

    def result(self, task: str) -> dict[str, Any]:
        row: dict[str, Any] = {"task": task}
        row["times as fast"] = self.times_as_fast()
        row["at our error"] = self.times_as_fast(SAME_ERROR)
        for name, time in self.times.items():
            row[name] = time
            row[f"{name} error"] = round(self.errors[name] / self.errors["ours"], 3)
        return row


def from_a_start(X: Any, k: int, start: np.ndarray) -> dict[str, Any]:
    rounds = YieldKMeans(k, init=start, refine=False, max_iter=MOST_ROUNDS).fit(X).n_iter_
    same = {"init": start, "max_iter": rounds, "tol": 0.0}
    contenders = {
        "ours": lambda: YieldKMeans(k, refine=False, **same).fit(X),
        "scikit-learn": lambda: KMeans(k, n_init=1, **same).fit(X),
        "Elkan": lambda: KMeans(k, n_init=1, algorithm="elkan", **same).fit(X),
        "faiss": lambda: faiss_fit(
            X, k, start.astype(np.float32), niter=rounds, max_points_per_centroid=len(X)
        ),
    }
    race = Race(X, contenders)
    race.record("intelex", *intelex(X, {"n_clusters": k, "n_init": 1} | same))
    race.check_agreement(0.995)
    return race.result("given start") | {"rounds": rounds}


def by_default(X: Any, k: int) -> dict[str, Any]:
    """Ten starts is by far the slowest peer, so it runs only if no other reaches our error."""
    contenders = {
        "ours": lambda: YieldKMeans(k).fit(X),
        "scikit-learn": lambda: KMeans(k, random_state=0).fit(X),
        "faiss": lambda: faiss_fit(X, k),
    }
    race = Race(X, contenders)
    race.record("intelex", *intelex(X, {"n_clusters": k, "random_state": 0}))
    if np.isnan(race.times_as_fast(SAME_ERROR)):
        race.enter("ten starts", lambda: KMeans(k, n_init=10, random_state=0).fit(X))
    return race.result("default")


def hierarchical(X: Any, k: int) -> dict[str, Any]:
    models = {
        "ours": HierarchicalYieldKMeans(k),
        "scikit-learn": BisectingKMeans(k, random_state=0),
        "tol 0": BisectingKMeans(k, tol=0, random_state=0),
    }
    race = Race(X, {name: partial(model.fit, X) for name, model in models.items()})
    return race.result("hierarchical") | {"clusters": models["ours"].n_clusters_}


def predicting(X: Any, k: int, start: np.ndarray) -> dict[str, Any]:
    """All four predict with the centroids of intelex, whose model cannot be given others."""
    models = {
        "ours": YieldKMeans(k).fit(X[:2000]),
        "scikit-learn": KMeans(k, init=start).fit(X[:2000]),
    }
    time, theirs = intelex(X, {"n_clusters": k, "init": start}, predict=True)
    centers = theirs.cluster_centers_
    models["ours"].cluster_centers_ = models["scikit-learn"].cluster_centers_ = centers
    index = faiss.IndexFlatL2(X.shape[1])
    index.add(centers.astype(np.float32))
    ways = {name: model.predict for name, model in models.items()}
    ways["faiss"] = lambda rows: index.search(np.ascontiguousarray(rows, np.float32), 1)[1][:, 0]

    def labelled(way: Callable[[Any], np.ndarray]) -> Any:
        return SimpleNamespace(cluster_centers_=centers, labels_=way(X))

    race = Race(X, {name: partial(labelled, way) for name, way in ways.items()})
    race.record("intelex", time, theirs)
    race.check_agreement(0.999)
    return race.result("predict all")


def races(rows: int, outputs: int, k: int, kind: str, container: str) -> list[dict[str, Any]]:
    """Every task on one table."""
    X, start = simulate(rows, outputs, k, kind)
    data = contain(X, container)
    shape = {"rows": rows, "outputs": outputs, "k": k, "data": kind, "input": container}
    print(*shape.values(), flush=True)
    tasks = [from_a_start(data, k, start), by_default(data, k), hierarchical(data, k)]
    return [shape | result for result in [*tasks, predicting(data, k, start)]]


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # fits cut short at MOST_ROUNDS warn
    races(20_000, 4, 3, "separated", "array")  # so that no timed run compiles or loads anything
    results = [result for shape in SHAPES for result in races(*shape)]
    save("kmeans", results)
    print(pd.DataFrame(results).groupby("task")[["times as fast", "at our error"]].median())
