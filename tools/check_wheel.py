"""Build the wheel, install it alone in a fresh environment, and use it as the README says."""

import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
INSTALLED = """
from importlib.resources import files
from importlib.util import find_spec
assert files("yield_kmeans").joinpath("py.typed").is_file()
assert not any(map(find_spec, ["nbdev", "fastcore", "IPython", "dask"]))
from yield_kmeans import *
"""

with TemporaryDirectory() as folder:
    run = partial(subprocess.run, check=True, cwd=folder, stdout=subprocess.DEVNULL)
    run([sys.executable, "-m", "build", "--outdir", folder, ROOT])  # by way of the source archive
    run([sys.executable, "-m", "venv", "fresh"])
    programs = Path(folder, "fresh", "bin")
    run([programs / "pip", "install", *Path(folder).glob("*.whl")])
    run([programs / "python", "-c", INSTALLED])
    run([programs / "yield-kmeans", "demo"])
    assert Path(folder, "demo-results", "report.html").is_file()
    examples = re.findall(
        r"``` python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.S
    )
    assert examples
    run([programs / "python", "-c", "\n".join(examples)])
print("The wheel works.")
