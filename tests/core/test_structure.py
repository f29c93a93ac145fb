import ast
import subprocess
import sys
from pathlib import Path

import byline

PACKAGE = Path(byline.__file__).parent
# Each may import only those before it. docs/code.md has the same order.
ORDER = """errors progress parallel arrays authors files text io intake features validation members recipes
migrations store head assessment card model image_training blending fitting training classifier evaluation estimation
explanation inspection writers report server cluster cli __main__""".split()  # noqa: SIM905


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


def loaded_by(*arguments):
    code = "import sys; from byline.cli import run; assert run(sys.argv[1:]) == 0; print(*sys.modules, file=sys.stderr)"
    return set(
        subprocess.run(
            [sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=True
        ).stderr.split()
    )


def test_heavy_libraries_stay_off_the_quick_paths():
    assert not loaded_by("--help") & {"numpy", "numba", "duckdb"}
    example = Path(__file__).parents[2] / "examples" / "posts.csv"
    assert not loaded_by("predict", example) & {"sklearn", "lightgbm", "torch", "pandas"}
