"""What byline raises and warns. A message names an option as Python does, `lang=`; the command line rewords it."""

import warnings
from importlib.util import find_spec

# The modules of each extra in pyproject.toml. A test holds the two alike.
EXTRAS = {
    "joo2019": ("emosent", "simplemma", "Stemmer", "symspellpy", "wordfreq"),
    "neural": ("gensim", "PIL", "torch", "transformers"),
    "serve": ("fastapi", "uvicorn"),
    "cluster": ("dask", "distributed", "pandas", "pyarrow"),
}


class BylineError(ValueError):
    """Bad input. The message names the file, the place, the cause and what to do.

    Examples
    --------
    >>> try:
    ...     byline.read("nothing.csv")
    ... except byline.BylineError as error:
    ...     print(error)
    nothing.csv does not exist. Check the path.
    """


class NoSuchAuthor(BylineError, KeyError):
    """An id that is nobody's, or more than one author's."""

    def __str__(self) -> str:
        return str(self.args[0])  # a KeyError would quote it


class NoTimes(BylineError):
    """A question about time, asked of posts that have none."""


class BylineWarning(UserWarning):
    """Something that the user should know about a result.

    Examples
    --------
    >>> import warnings
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     authors = list(byline.read({"ana": ["Hello", ""]}))
    >>> str(caught[0].message)
    'Skipped 1 (no text): ana, post 2'
    """


def warn(message: str) -> None:
    warnings.warn(message, BylineWarning, stacklevel=3)


def require(extra: str) -> None:
    """Stop with the install command unless an extra is there."""
    if missing := [module for module in EXTRAS[extra] if find_spec(module) is None]:
        raise BylineError(
            f"This needs the {extra} extra ({', '.join(missing)} not installed). "
            f'In byline\'s source folder, run: pip install ".[{extra}]"'
        )
