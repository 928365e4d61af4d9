"""Time the whole jobs, small and large, beside what pandas and scikit-learn take for theirs."""

import io
import os
import shlex
import subprocess
import sys
import tracemalloc
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from measure import milliseconds, save
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

import yield_kmeans as yk
from yield_kmeans.examples.simulated import simulated_unit
from yield_kmeans.report.summary import write_csv

SIZES = (3_650, 36_500)
LARGEST = 5_000_000
COMMAND = "from yield_kmeans.report.cli import main; main()"
SCRIPT = """
import sys, pandas as pd
from sklearn.cluster import KMeans
table = pd.read_csv(sys.argv[1], index_col=0, parse_dates=True)
yields = table.iloc[:, 2:8].div(table.iloc[:, :2].sum(axis=1), axis=0).dropna()
print(KMeans(3, random_state=0).fit(yields).cluster_centers_)
"""

Work = Callable[[], object]
Job = tuple[int, Work, Work | None]  # its rows, our way, and the peer's if there is one
read_csv = partial(pd.read_csv, index_col=0, parse_dates=True)


def peak_megabytes(work: Work) -> float:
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


def timed(jobs: dict[str, Job]) -> list[dict[str, object]]:
    results = []
    for job, (rows, ours, peer) in jobs.items():
        megabytes = peak_megabytes(ours)  # first, so that no timed run has to compile or import
        times = {"ours": milliseconds(ours), "peer": peer and milliseconds(peer)}
        results.append({"job": job, "rows": rows} | times | {"MB": megabytes})
    return results


def saved(table: pd.DataFrame, path: Path) -> Path:
    with path.open("wb") as file:
        write_csv(table, file, for_excel=False)
    return path


def core_jobs(rows: int, folder: Path) -> dict[str, Job]:
    """Reading and finding routes. The peer gets the same days without faults, as yields."""
    history = yk.simulated_cracker(rows).history
    path = saved(history, folder / "history.csv")
    parquet = folder / "history.parquet"
    history.to_parquet(parquet)
    yields = clean_yields(yk.simulated_cracker(rows, faults=False).history)
    sweep = partial(silhouette_sweep, yields) if rows < 1e4 else None
    kmeans = partial(KMeans(3, random_state=0).fit, yields)
    return {
        "read_history": (rows, partial(yk.read_history, path), partial(read_csv, path)),
        "read_history, Parquet": (
            rows,
            partial(yk.read_history, parquet),
            partial(pd.read_parquet, parquet),
        ),
        "find_routes, k given": (rows, partial(yk.find_routes, history, 3), kmeans),
        "find_routes, k found": (rows, partial(yk.find_routes, history), sweep),
        "Routes.predict": (rows, partial(yk.find_routes(history, 3).predict, history), None),
    }


def hourly(history: pd.DataFrame) -> pd.DataFrame:
    """The same days as 24 rows each, with the noise of an hour's reading."""
    hours = pd.date_range(history.index[0], periods=24 * len(history), freq="h", name="time")
    rates = np.repeat(history.to_numpy() / 24, 24, axis=0)
    noise = np.random.default_rng(0).normal(1, 0.02, rates.shape)
    return pd.DataFrame(rates * noise, hours, history.columns).round(2)


def corrections_for(routes: yk.Routes) -> pd.DataFrame:
    """Every campaign given back, with one in twenty set aside and one in twenty on a new route."""
    campaigns = routes.campaigns
    campaigns.loc[5::20, "route"] = "set aside"
    campaigns.loc[15::20, "route"] = "trial"
    return campaigns


class Plant:
    """A simulated cracker's files and routes, for the jobs that work on them."""

    def __init__(self, days: int, folder: Path):
        cracker = yk.simulated_cracker(days)
        self.folder = folder
        self.history = cracker.history.join(cracker.conditions)
        self.hours = hourly(yk.simulated_cracker(days // 10).history)
        self.latest = self.history.tail(days // 40)
        self.routes = yk.find_routes(self.history)
        self.model = yk.fit_yield_model(self.history, self.routes)
        self.routes.save(folder / "routes.json")
        self.model.save(folder / "shifts.json")  # as model.json, every check would use it
        corrections_for(self.routes).to_csv(folder / "corrections.csv", index=False)
        for name in ("history", "hours", "latest"):
            saved(getattr(self, name), folder / f"{name}.csv")
        self.history.to_csv(folder / "history.csv.gz")
        self.history.to_parquet(folder / "history.parquet")
        logged = cracker.routes.dropna()[::20]
        log = pd.DataFrame({"start": logged.index, "end": logged.index, "route": logged.array})
        log.to_csv(folder / "log.csv", index=False)


def feature_jobs(plant: Plant) -> dict[str, Job]:
    history = plant.history
    routes = plant.routes
    rows = len(history)
    packed = plant.folder / "history.csv.gz"
    hours = plant.folder / "hours.csv"
    return {
        "read_history, gzip": (rows, partial(yk.read_history, packed), partial(read_csv, packed)),
        "read_history, resample": (
            len(plant.hours),
            partial(yk.read_history, hours, resample="D"),
            lambda: read_csv(hours).resample("D").mean(),
        ),
        "find_routes, known": (
            rows,
            partial(yk.find_routes, history, known=plant.folder / "log.csv"),
            None,
        ),
        "find_routes, hourly rows": (len(plant.hours), partial(yk.find_routes, plant.hours), None),
        "Routes.check": (len(plant.latest), partial(routes.check, plant.latest), None),
        "Routes.accounts": (rows, routes.accounts, partial(grouped_sums, routes)),
        "three plots": (rows, partial(draw, routes), None),
        "write_report": (rows, partial(yk.write_report, routes, plant.folder / "report"), None),
    }


def planning_jobs(plant: Plant) -> dict[str, Job]:
    """Overruling the routes, and fitting and using the model. These have no peer."""
    history = plant.history
    routes = plant.routes
    corrections = plant.folder / "corrections.csv"
    opened = partial(yk.load_routes, plant.folder / "routes.json")
    fit = partial(yk.fit_yield_model, history, routes)
    mix = dict(zip(routes.names, np.array(routes.days) / sum(routes.days), strict=True))
    plan = history.loc[routes.labels(history) >= 0, plant.model.feeds]
    works: dict[str, Work] = {
        "Routes.correct": partial(routes.correct, corrections),
        "find_routes, corrections": partial(yk.find_routes, history, corrections=corrections),
        "Routes.thresholds": lambda: replace(routes).thresholds,  # of a copy, so none is cached
        "Routes.accounts, new days": partial(opened().accounts, "MS", history),
        "fit_yield_model": fit,
        "fit_yield_model, no conditions": partial(fit, conditions=[]),
        "fit_yield_model, base": partial(fit, base={"feed CCR": 2.8}),
        "YieldModel.predict, a mix": partial(plant.model.predict, plan, mix),
    }
    check = partial(routes.check, plant.latest, plant.model)
    jobs: dict[str, Job] = {job: (len(history), work, None) for job, work in works.items()}
    return jobs | {"Routes.check, with a model": (len(plant.latest), check, None)}


def grouped_sums(routes: yk.Routes) -> pd.DataFrame:
    """The amounts by month and route, without the yields, the balance or the days set aside."""
    groups = [pd.Grouper(freq="MS"), routes.assignments["route"]]
    return routes.history.table.groupby(groups, observed=True).sum()


def process(program: str, line: str, folder: Path, cold: bool = False) -> None:
    """Run a fresh Python process. It finds the code that this one compiled, unless it is `cold`."""
    environment = os.environ | ({"NUMBA_CACHE_DIR": str(folder / uuid4().hex)} if cold else {})
    command = [sys.executable, "-c", program, *shlex.split(line)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode not in (0, 3):  # 3 is an alert
        raise RuntimeError(f"{line} failed: {done.stderr}")


def command_jobs(plant: Plant) -> list[dict[str, object]]:
    """Each command as a whole process. `fit` shows the thresholds, and `-o` adds the report."""
    days = len(plant.history)
    lines = {
        "fit history.csv": days,
        "fit history.parquet": days,
        "fit history.csv.gz": days,
        "fit history.csv --known log.csv": days,
        "fit history.csv --corrections corrections.csv": days,
        "fit hours.csv": len(plant.hours),
        "fit history.csv -o results": days,
        'fit history.csv --base "feed CCR=2.8"': days,
        "predict routes.json latest.csv": len(plant.latest),
        "check routes.json latest.csv": len(plant.latest),
        "check routes.json latest.csv --model shifts.json --max-age 2": len(plant.latest),
    }
    results = []
    for line, rows in lines.items():
        took = milliseconds(partial(process, COMMAND, line, plant.folder))
        results.append({"job": f"yield-kmeans {line}", "rows": rows, "ours": took})
    script = partial(process, SCRIPT, "history.csv", plant.folder)
    results[0]["peer"] = milliseconds(script)
    return results


def first_call(folder: Path) -> dict[str, object]:
    """`fit` on four years of days, with no compiled code on disk."""
    path = saved(yk.simulated_cracker().history, folder / "small.csv")
    return {
        "job": "yield-kmeans fit, first call ever",
        "rows": 1461,
        "ours": milliseconds(partial(process, COMMAND, f"fit {path.name}", folder, cold=True)),
        "peer": milliseconds(partial(process, SCRIPT, path.name, folder)),
    }


def all_jobs(folder: Path) -> list[dict[str, object]]:
    results = []
    for days in SIZES:
        results += timed(core_jobs(days, folder))
        plant = Plant(days, folder)
        results += timed(feature_jobs(plant) | planning_jobs(plant)) + command_jobs(plant)
    results += timed(core_jobs(LARGEST, folder))
    order = list(dict.fromkeys(result["job"] for result in results))
    return [*sorted(results, key=lambda result: order.index(result["job"])), first_call(folder)]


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
        save("jobs", all_jobs(Path(scratch)))
    save("memory", fit_memory())
