"""Lists and objects that were printed into a table's cell, as JSON or by Python."""

import ast
import json
import re
import warnings
from typing import Any

_OPENING = re.compile(r"\{|\[(?![a-zA-Z]+\])|\w+\((?:[\[{]|\w+=)")
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
# Strings are matched so that nothing inside them is. NumPy puts no commas between them; an enum is `<A.B: 1>`.
_NOT_PYTHON = re.compile(rf"({_STRING.pattern})(\s+(?=['\"]))?|<[\w.]+: ([^<>]*)>")


def structured(cell: Any) -> Any:
    """The list or dict that a cell holds or spells; else None. Nothing in it is run."""
    if isinstance(cell, str):
        cell = _parsed(cell) if _OPENING.match(cell) else None
    elif hasattr(cell, "tolist"):  # pandas holds a Parquet list as an array
        cell = cell.tolist()
    if isinstance(cell, tuple | set):
        return [*cell]
    return cell if isinstance(cell, list | dict) else None


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        python = _NOT_PYTHON.sub(lambda part: part[3] or f"{part[1] or None}{',' if part[2] else ''}", text)
    try:
        with warnings.catch_warnings(action="ignore"):  # of unknown escapes
            return _value(ast.parse(python, mode="eval").body)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None


def _value(node: ast.expr | None) -> Any:
    """As `ast.literal_eval`, which refuses the dates and the classes that collectors' objects print."""
    match node:
        case ast.Constant(value=value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(number) | float(number))):
            return -number
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
            return [*map(_value, items)]
        case ast.Dict(keys=keys, values=values):
            return {str(_value(key)): _value(value) for key, value in zip(keys, values, strict=True)}
        case ast.Call(args=[ast.List(elts=[ast.Tuple(), *_]) as pairs]):  # an ordered dict
            return {str(key): value for key, value in _value(pairs)}
        case ast.Call(args=[only]):  # Timestamp('2024-03-05'), array([...])
            return _value(only)
        case ast.Call(args=[], keywords=[_, *_] as fields):  # PeerUser(user_id=7)
            return {str(field.arg): _value(field.value) for field in fields}
    return None
