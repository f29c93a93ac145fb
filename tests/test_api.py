"""Every public name has a docstring with its parameters, and an example that runs."""

import doctest
import inspect
import pkgutil
import re
import shutil
from pathlib import Path

import pytest

import byline

ROOT = Path(__file__).parents[1]
PUBLIC = re.findall(r"^::: (\S+)", (ROOT / "docs" / "api.md").read_text(), re.M)
METHODS = [f"byline.model.Model.{name}" for name in ("predict", "pipe", "save", "card")]
METHODS += [f"byline.results.Profiles.{name}" for name in ("to_pandas", "to_polars")]


def test_the_reference_has_every_exported_name():
    listed = [*map(pkgutil.resolve_name, PUBLIC)]
    assert [name for name in byline.__all__ if getattr(byline, name) not in listed] == []


@pytest.mark.filterwarnings("ignore::byline.BylineWarning")
@pytest.mark.parametrize(
    "name", [name for name in PUBLIC + METHODS if name != "byline.results"] + ["byline.results.Profiles"]
)
def test_docstring(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    thing = pkgutil.resolve_name(name)
    docstring = inspect.getdoc(thing)
    if inspect.isfunction(thing):
        headings = " ".join(
            line for line in docstring.partition("Parameters")[2].splitlines() if line[:1] != " "
        )
        assert {*inspect.signature(thing).parameters} - {"self"} <= {*re.findall(r"\w+", headings)}
    names = vars(inspect.getmodule(thing)) | {"byline": byline}
    failed, tried = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(docstring, names, name, None, 0)
    )
    assert tried and not failed
