"""Routes and backtests on public data, which is not part of the project: public.py FOLDER.

The folder holds these files, each with a row for each period and amounts in its cells:

- tep_six_modes.csv, the Tennessee Eastman plant as simulated by Liu, Li and He (2024): hour, mode,
  route, four columns named feed_..., and the outputs.
- jodi_refineries_monthly.csv, from the Joint Organisations Data Initiative: date, country, three
  columns named feed_..., and the outputs.
- jodi_new_zealand_monthly.csv: the same for one country, without that column.
- eia_midwest_weekly.csv, from the US Energy Information Administration: date and four outputs.
- columbia_dams_daily.csv, from the US Army Corps of Engineers: date, and for each of eight dams
  "XXX outflow" and "XXX spill".
- delta_cross_channel_daily.csv: date, the flows river, cross channel and slough, and gate (open,
  closed or part) from the log of the California Department of Water Resources.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from measure import save
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

import yield_kmeans as yk

# Each file's name, its number of routes, and the column that holds its true groups.
FILES = {
    "Tennessee Eastman": ("tep_six_modes.csv", 3, "route"),
    "JODI, seven countries": ("jodi_refineries_monthly.csv", 7, "country"),
    "JODI, New Zealand": ("jodi_new_zealand_monthly.csv", 2, None),
    "EIA, Midwest": ("eia_midwest_weekly.csv", 2, None),
}
DAMS = "columbia_dams_daily.csv"
GATE = "delta_cross_channel_daily.csv"
# The approximate first day of the spill season, as month and day. It ends on 31 August.
SPILL_STARTS = dict.fromkeys(["BON", "TDA", "JDA", "MCN"], "04-10")
SPILL_STARTS |= dict.fromkeys(["IHR", "LMN", "LGS", "LWG"], "04-03")


def history_in(path: Path, groups: str | None) -> tuple[pd.DataFrame, pd.Series | None]:
    """The amounts, and the true groups. The countries are kept in one table on purpose."""
    table = pd.read_csv(path)
    if "date" in table:
        table.index = pd.to_datetime(table.pop("date"))
    truth = table.pop(groups) if groups else None
    return table.drop(columns=["hour", "mode"], errors="ignore"), truth


def backtest(history: pd.DataFrame, routes: yk.Routes) -> dict[str, float]:
    """The root of the squared errors summed over the outputs, relative to the pooled model's."""
    errors = yk.fit_yield_model(history, routes).backtest if routes.basis.feeds else None
    if errors is None:
        return {}
    total = np.sqrt((errors**2).sum(skipna=False))
    return (total / total["pooled"])[["route known", "route carried over"]].round(2).to_dict()


def figures(path: Path, k: int, groups: str | None) -> dict[str, object]:
    history, truth = history_in(path, groups)
    routes = yk.find_routes(history, k)
    labels = pd.factorize(routes.assignments["route"])[0]  # the rows set aside count as a group
    return {
        "rows": len(history),
        "k": k,
        "k found": len(yk.find_routes(history).names),
        "rows on each route": " ".join(map(str, sorted(routes.days, reverse=True))),
        "set aside": sum(routes.set_aside.values()),
        "distinct": routes.overlap is None,
        "adjusted Rand": None if truth is None else round(adjusted_rand_score(truth, labels), 2),
    } | backtest(history, routes)


def against_regimes(name: str, flows: pd.DataFrame, regimes: pd.Series) -> dict[str, object]:
    """How well the routes match known regimes. The first column is the inflow."""
    feed, *outputs = flows.columns
    routes = yk.find_routes(flows, feeds=[feed], outputs=outputs)
    labels = pd.factorize(routes.assignments["route"])[0]
    shares = flows[outputs].div(flows[feed], axis=0)
    peer = KMeans(2, n_init=10, random_state=0).fit_predict(shares)
    known = regimes.notna().to_numpy()
    return {
        "data": name,
        "days": len(flows),
        "routes found": len(routes.names),
        "find_routes": round(adjusted_rand_score(regimes[known], labels[known]), 3),
        "KMeans, told k": round(adjusted_rand_score(regimes[known], peer[known]), 3),
    }


def measured(folder: Path) -> list[dict[str, object]]:
    """The dams against their spill seasons, and the river against its gate's log."""
    dams = pd.read_csv(folder / DAMS, index_col=0, parse_dates=True)
    rows = []
    for dam, start in SPILL_STARTS.items():
        flows = pd.DataFrame({"outflow": dams[f"{dam} outflow"], "spill": dams[f"{dam} spill"]})
        flows = flows.dropna().query("outflow > 0")
        flows["turbines"] = flows["outflow"] - flows["spill"]
        season = pd.Series(flows.index.strftime("%m-%d")).between(start, "08-31")
        rows.append(against_regimes(f"dam {dam}", flows, season))
    river = pd.read_csv(folder / GATE, index_col=0, parse_dates=True).dropna().query("river > 0")
    gate = river.pop("gate")
    return [*rows, against_regimes("river gate", river, gate.mask(gate == "part"))]


if __name__ == "__main__":
    if len(sys.argv) < 2:
        print("The public data was skipped. Give its folder with `make bench DATA=folder`.")
        sys.exit()
    folder = Path(sys.argv[1]).expanduser()
    files = [DAMS, GATE, *(file for file, _, _ in FILES.values())]
    if missing := [file for file in files if not (folder / file).is_file()]:
        sys.exit(f"{folder} lacks {', '.join(missing)}. The top of {__file__} describes them.")
    rows = [
        {"data": name} | figures(folder / file, k, groups)
        for name, (file, k, groups) in FILES.items()
    ]
    save("public", rows)
    save("measured", measured(folder))
