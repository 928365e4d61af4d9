"""Install the wheel alone in a fresh environment, and run the README's code and the guides' there."""

import json
import os
import re
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

ROOT = Path(__file__).resolve().parent.parent
GUIDES = ROOT / "nbs" / "guides"
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
SKIPPED = {
    "06_dask",  # needs the dask extra
    "11_playground",  # needs ipywidgets
    "08_reference",  # its code lays out the page, and its own test runs the examples
    "09_benchmarks",  # shows the repository's stored results
}
FOR_ANY_UNIT = ["01_tutorial", "13_planning"]
INSTALLED = f"""
from importlib.resources import files
from importlib.util import find_spec
assert files("yield_kmeans").joinpath("py.typed").is_file()
assert not any(map(find_spec, ["nbdev", "fastcore", "IPython", "dask"]))
from yield_kmeans import *
from yield_kmeans import __version__
assert __version__ == "{VERSION}"
"""
ANOTHER_UNIT = """
import numpy as np
from yield_kmeans.examples.simulated import simulated_unit
yields = simulated_unit(seed=11, k=4, days=900, wander=0.005).history
feed = np.random.default_rng(11).normal(800, 40, len(yields))
yields.mul(feed, axis=0).assign(feed=feed).round(1).to_csv("another unit.csv")
"""


def visible_code(guide: Path) -> str:
    """The cells that a reader of the site can see, as one script."""
    cells = json.loads(guide.read_bytes())["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    return "\n".join(cell for cell in code if not re.search(r"^#\| (hide|echo: false)", cell, re.M))


def on_file(guide: str, path: Path) -> str:
    """A guide's code, with the reader's own file put in as the guide says."""
    code = visible_code(GUIDES / f"{guide}.ipynb")
    code, lines = re.subn(r"(?m)^history = .*", lambda _: f"history = {str(path)!r}", code)
    assert lines == 1, f"{guide} must have one line that starts with `history = `"
    return code


def passes(programs: Path, name: str, code: str) -> bool:
    """Run code in an empty folder of its own."""
    folder = mkdtemp(dir=programs.parent.parent)
    settings = os.environ | {"MPLBACKEND": "agg", "TMPDIR": folder}
    command = [programs / "python", "-I", "-c", code]
    result = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
    print(f"FAILED {name}\n{result.stderr}" if result.returncode else f"ok {name}", flush=True)
    return not result.returncode


with TemporaryDirectory() as folder:
    run = partial(subprocess.run, check=True, cwd=folder, stdout=subprocess.DEVNULL)
    run([sys.executable, "-m", "build", "--outdir", folder, ROOT])  # by way of the source archive
    run([sys.executable, "-m", "venv", "fresh"])
    programs = Path(folder, "fresh", "bin")
    run([programs / "pip", "install", *Path(folder).glob("*.whl")])
    run([programs / "python", "-c", INSTALLED + ANOTHER_UNIT])
    run([programs / "yield-kmeans", "demo"])
    assert Path(folder, "demo-results", "report.html").is_file()

    examples = re.findall(
        r"``` python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.S
    )
    assert examples
    history = Path(folder, "another unit.csv")
    before = history.read_bytes()
    guides = [guide for guide in sorted(GUIDES.glob("*.ipynb")) if guide.stem not in SKIPPED]
    scripts = {"README": "\n".join(examples)}
    scripts |= {guide.stem: code for guide in guides if (code := visible_code(guide))}
    scripts |= {f"{guide} on another unit": on_file(guide, history) for guide in FOR_ANY_UNIT}
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        results = list(pool.map(partial(passes, programs), scripts, scripts.values()))
    assert history.read_bytes() == before, "a guide changed its reader's file"
print(f"The wheel installs. {sum(results)} of {len(results)} scripts ran in it.")
sys.exit(not all(results))
