"""The examples of the docstrings and of the manual."""

import ast
import doctest
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import wallbreak as wb

ROOT = Path(__file__).parents[2]
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if "```python" in page.read_text("utf-8")
]


def docstrings():
    for source in Path(wb.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(source.read_text("utf-8"))):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ">>>" in (
                ast.get_docstring(node) or ""
            ):
                yield pytest.param(ast.get_docstring(node), id=getattr(node, "name", source.stem))


# From the source, as doctest's own finder passes over classes that name the package as their module.
@pytest.mark.parametrize("docstring", list(docstrings()))
def test_docstring(docstring):
    test = doctest.DocTestParser().get_doctest(docstring, {**vars(wb), "np": np}, "example", None, 0)
    assert doctest.DocTestRunner().run(test).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_manual(page, tmp_path):
    """A page's blocks make one script. A comment after a ``print`` gives the line that it prints."""
    code = "\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE))
    (tmp_path / "page.py").write_text(code, "utf-8")
    done = subprocess.run(
        [sys.executable, tmp_path / "page.py"], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    printed = iter(done.stdout.splitlines())
    for expected in re.findall(r"^ *print\(.*\) +# (.*)$", code, re.MULTILINE):
        assert expected in printed, f"{expected} is not in its place in:\n{done.stdout}"
