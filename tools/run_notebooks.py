"""Run notebooks from top to bottom, each in a Jupyter kernel of its own, and count the results."""

import argparse
import os
import re
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from traitlets.config import Config

ROOT = Path(__file__).resolve().parent.parent
START_COVERAGE = f"""
import coverage, importlib
_coverage = coverage.Coverage(r"{ROOT / ".coverage"}", config_file=r"{ROOT / "pyproject.toml"}")
_coverage.start()
"""
IMPORT_MODULE = """
_module = importlib.import_module("yield_kmeans.{}".removesuffix(".__init__"))
globals().update({{k: v for k, v in vars(_module).items() if not k.startswith("__")}})
"""


def use_exported_module(notebook: nbformat.NotebookNode) -> None:
    """Swap the exported cells for the module made from them, and measure its coverage."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    module = re.search(r"^#\| default_exp (\S+)", "\n".join(c.source for c in code), re.M)
    first = START_COVERAGE + (IMPORT_MODULE.format(module[1]) if module else "")
    notebook.cells = [
        nbformat.v4.new_code_cell(first),
        *(cell for cell in code if not re.search(r"^#\| export", cell.source, re.M)),
        nbformat.v4.new_code_cell("_coverage.stop(); _coverage.save()"),
    ]


def drop_widgets(notebook: nbformat.NotebookNode) -> None:
    """Controls work only with a kernel, so they are not stored."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if any(
            "widget" in kind
            for output in cell.get("outputs", [])
            for kind in output.get("data", {})
        ):
            cell.outputs = []


def run(path: Path, save: bool, coverage: bool) -> bool:
    notebook, start = nbformat.read(path, as_version=4), time.perf_counter()
    if coverage:
        use_exported_module(notebook)
    try:
        with TemporaryDirectory() as folder:
            # Unix sockets, where there are any: kernels started together can race for a TCP port.
            sockets = {"transport": "ipc", "ip": f"{folder}/kernel"} if os.name == "posix" else {}
            config = Config(KernelManager=sockets)
            NotebookClient(notebook, config=config, record_timing=False).execute(cwd=path.parent)
    except (CellExecutionError, DeadKernelError) as error:
        print(f"FAILED {path}\n{error}", flush=True)
        return False
    if save:
        drop_widgets(notebook)
        nbformat.write(notebook, path)
    print(f"ok {time.perf_counter() - start:5.1f} s  {path}", flush=True)
    return True


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: all of nbs/")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--save", action="store_true", help="store the new outputs")
    mode.add_argument("--coverage", action="store_true", help="test the exported modules")
    args = parser.parse_args()
    found = (p for p in Path("nbs").rglob("*.ipynb") if ".ipynb_checkpoints" not in p.parts)
    paths = args.notebooks or sorted(found)
    # Python hides a deprecation that the package's own code meets, so here it is an error.
    os.environ["PYTHONWARNINGS"] = "error::DeprecationWarning:/yield_kmeans.*/"
    with ProcessPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        results = list(pool.map(partial(run, save=args.save, coverage=args.coverage), paths))
    print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
    sys.exit(not (results and all(results)))
