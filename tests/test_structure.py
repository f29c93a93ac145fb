import ast
import inspect
import re
import subprocess
import sys
import tomllib
from collections import Counter
from dataclasses import asdict
from importlib.metadata import packages_distributions
from pathlib import Path

import byline
from byline.cli import run, with_flags
from byline.cli.inputs import Reading
from byline.errors import EXTRAS

PACKAGE = Path(byline.__file__).parent
# Each may import only those before it. docs/code.md has the same order.
ORDER = """errors runtime authors traits results text io features decision members recipes scoring storage model
training image_training classifier analysis explanation report server cluster cli __main__""".split()  # noqa: SIM905


def modules():
    for path in PACKAGE.rglob("*.py"):
        if path != PACKAGE / "__init__.py":
            yield path.relative_to(PACKAGE).parts[0].removesuffix(".py"), path, ast.parse(path.read_text())


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module == "byline":
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("byline."):
            yield node.module.split(".")[1]


def test_imports_flow_one_way():
    backwards = [
        f"{path} imports {other}"
        for layer, path, tree in modules()
        for other in imported(tree)
        if ORDER.index(other) > ORDER.index(layer)
    ]
    assert backwards == []


def test_only_the_command_line_prints():
    printing = {
        layer for layer, _, tree in modules() for node in ast.walk(tree) if getattr(node, "id", "") == "print"
    }
    assert printing == {"cli"}


def test_folders_stay_small():
    sizes = Counter(path.parent for path in PACKAGE.rglob("*.py"))
    assert sizes[PACKAGE] <= 10
    assert max(sizes.values()) <= 16


def test_only_the_command_line_names_flags():
    flags = [
        f"{path}: {node.value}"
        for layer, path, tree in modules()
        for node in ast.walk(tree)
        if layer != "cli"
        and isinstance(node, ast.Constant)
        and re.search(r"(^|\s)(--[a-z]|-o\b)", str(node.value))
        if not re.search(
            r"byline (train \.\.\.|estimate) ", node.value
        )  # a card and a reason show a whole command
    ]
    assert flags == []


def test_every_option_in_a_message_is_a_flag_too(capsys):
    for command in (
        "predict",
        "train",
        "estimate",
        "review",
        "coordination",
        "report",
        "serve",
        "train-images",
    ):
        run([command, "--help"])
    helps = capsys.readouterr().out
    sources = " ".join(path.read_text() for _, path, _ in modules())
    named = {*re.findall(r"`\w+=`", sources)}
    assert [flag for flag in map(with_flags, named) if flag not in helps] == []


def test_the_command_line_has_the_reading_options_of_python():
    parameters = inspect.signature(byline.read).parameters
    assert all(parameters[name].default == default for name, default in asdict(Reading()).items())


def test_the_extras_are_those_of_the_package():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    extras = {name: needs for name, needs in project["optional-dependencies"].items() if name in EXTRAS}
    assert project["optional-dependencies"].keys() - extras.keys() == {"dev", "docs"}
    owners = packages_distributions()
    for extra, needs in extras.items():
        checked = {owner.lower() for module in EXTRAS[extra] for owner in owners[module]}
        assert {re.match(r"[\w-]+", need)[0].lower() for need in needs} <= checked


def loaded_by(*arguments):
    code = "import sys; from byline.cli import run; assert run(sys.argv[1:]) == 0; print(*sys.modules, file=sys.stderr)"
    return set(
        subprocess.run(
            [sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=True
        ).stderr.split()
    )


def test_heavy_libraries_stay_off_the_quick_paths():
    assert not loaded_by("--help") & {"numpy", "numba", "duckdb"}
    example = Path(__file__).parents[1] / "examples" / "posts.csv"
    assert not loaded_by("predict", example) & {"sklearn", "lightgbm", "torch", "pandas"}
