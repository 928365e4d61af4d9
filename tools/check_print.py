"""Print a crowded report with Chromium, and check that every figure and date in its tables is on the paper."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from bs4 import BeautifulSoup
from pypdf import PdfReader

import yield_kmeans as yk

FIGURE = re.compile(r"\d+\.\d+|\d{4}-\d\d-\d\d")
BROWSERS = ["chromium", "chromium-browser", "google-chrome"]


def crowded_history() -> pd.DataFrame:
    """The simulated cracker, with its outputs split into 20 that have a historian's long tags."""
    cracker = yk.simulated_cracker()
    table = cracker.history.iloc[:, :2].join(cracker.conditions)
    rng = np.random.default_rng(0)
    for output, parts in zip(cracker.history.columns[2:], [2, 4, 5, 5, 2, 2], strict=True):
        for part, share in enumerate(rng.dirichlet(np.full(parts, 5))):
            tag = f"FCC2.MAIN_FRACTIONATOR.{output.upper()}_RUNDOWN_{part}.DAILY_TOTAL.PV"
            table[tag] = share * cracker.history[output]
    return table


def printed(page: Path, browser: str) -> str:
    """The text on the pages that the browser prints."""
    pdf = page.with_suffix(".pdf")
    options = ["--headless", "--disable-background-networking", "--disable-component-update"]
    options += [f"--user-data-dir={page.parent / 'profile'}", f"--print-to-pdf={pdf}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--no-sandbox")  # Chromium will not start as root otherwise
    subprocess.run([browser, *options, page.as_uri()], check=True, capture_output=True, timeout=300)
    return "\n".join(sheet.extract_text() for sheet in PdfReader(pdf).pages)


if __name__ == "__main__":
    browser = next(filter(None, map(shutil.which, BROWSERS)), None)
    if browser is None:
        sys.exit(f"Put one of {', '.join(BROWSERS)} on the PATH.")
    history = crowded_history()
    routes = yk.find_routes(history, feeds=history.columns[:2], outputs=history.columns[4:])
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yk.write_report(routes, folder)
        page = Path(folder, "report.html")
        report = BeautifulSoup(page.read_bytes(), "html.parser")
        on_paper = Counter(FIGURE.findall(printed(page, browser)))
    in_tables = Counter(
        FIGURE.findall(" ".join(cell.get_text(" ") for cell in report.select("td")))
    )
    lost = in_tables - on_paper
    folded = len(report.select("tr.more"))
    print(f"{in_tables.total()} figures and dates in tables, {lost.total()} lost in print")
    print(f"{folded} rows are folded on screen")
    sys.exit(bool(lost) or not in_tables or not folded)
