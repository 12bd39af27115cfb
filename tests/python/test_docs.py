"""The examples in the docs and the docstrings run, and the stubs match the module."""

import doctest
import inspect
import io
import re
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import wayfield

ROOT = Path(__file__).parents[2]
EXAMPLE = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# Each manual has a README.md, docs and examples. The keys begin the names of their tests.
MANUALS = {"": ROOT, "released-": ROOT / "tests/released/manual"}
# A line such as `print(route.cost)  # 4.0` claims what it prints.
CLAIM = re.compile(r"^print\(.*\)  # (.*)$", re.MULTILINE)

needs_xrspatial = pytest.mark.skipif(
    find_spec("xrspatial") is None, reason="needs xarray-spatial, and so Python 3.12"
)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def scripts(prefix, root):
    """Each page's examples, which share their names. One that imports xrspatial stands alone."""
    for page in [root / "README.md", *sorted(root.glob("docs/*.md"))]:
        name = prefix + page.name
        text = page.read_text("utf-8")
        # The padding gives a traceback the page's own line numbers.
        codes = ["\n" * text.count("\n", 0, it.start(1)) + it[1] for it in EXAMPLE.finditer(text)]
        alone = [code for code in codes if "from xrspatial import" in code]
        if shared := [code for code in codes if code not in alone]:
            yield pytest.param(root, page, shared, id=name)
        for code in alone:
            yield pytest.param(root, page, [code], id=f"{name}-xrspatial", marks=needs_xrspatial)


@pytest.mark.parametrize(
    ("root", "page", "examples"), [it for manual in MANUALS.items() for it in scripts(*manual)]
)
@pytest.mark.filterwarnings("ignore:.*people are on blocked cells")
def test_the_examples_of_a_page_run_in_order(root, page, examples):
    shutil.copytree(root / "examples", "examples")
    names = {"__name__": "__main__"}
    for code in examples:
        with redirect_stdout(io.StringIO()) as printed:
            exec(compile(code, page, "exec"), names)
        lines = iter(printed.getvalue().splitlines())
        for claim in CLAIM.findall(code):
            assert claim in lines, f"{claim!r} is not among {printed.getvalue()!r}"


def public_things():
    yield "wayfield", wayfield
    for name in wayfield.__all__:
        thing = getattr(wayfield, name)
        if callable(thing):
            yield name, thing
        if inspect.isclass(thing):
            members = inspect.getmembers(thing)
            yield from ((f"{name}.{key}", it) for key, it in members if not key.startswith("_"))


@pytest.mark.parametrize(("name", "thing"), [pytest.param(*it, id=it[0]) for it in public_things()])
def test_each_public_name_has_a_docstring_whose_examples_run(name, thing):
    assert thing.__doc__
    names = {"np": np, "wayfield": wayfield, "Path": Path}
    examples = doctest.DocTestParser().get_doctest(inspect.getdoc(thing), names, name, None, 0)
    assert doctest.DocTestRunner(verbose=False).run(examples).failed == 0


def test_the_stubs_match_the_module():
    # PyO3 lists every name in __all__, which the stubs need not repeat.
    Path("allowed.txt").write_text("wayfield._native.__all__\n")
    check = [sys.executable, "-m", "mypy.stubtest", "--allowlist=allowed.txt", "wayfield._native"]
    done = subprocess.run(check, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_numpy_is_the_only_import():
    code = (
        "import sys, numpy; old = set(sys.modules); import wayfield; print(*set(sys.modules) - old)"
    )
    added = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    packages = {name.split(".")[0] for name in added} - sys.stdlib_module_names - {"numpy"}
    assert packages == {"wayfield"}
