"""What byline raises and warns."""

import warnings
from importlib.util import find_spec


class BylineError(ValueError):
    """Bad input. The message names the file, the place, the cause and what to do."""


class BylineWarning(UserWarning):
    """Something that the user should know about a result."""


def warn(message: str) -> None:
    warnings.warn(message, BylineWarning, stacklevel=3)


def require(extra: str, *modules: str) -> None:
    """Stop with the install command unless the modules of an extra are there."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise BylineError(
            f"This needs the {extra} extra ({', '.join(missing)} not installed). "
            f'In byline\'s source folder, run: pip install ".[{extra}]"'
        )
