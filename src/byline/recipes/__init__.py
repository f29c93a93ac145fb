"""Composition and hyperparameters only."""

from dataclasses import fields
from importlib import import_module
from typing import TYPE_CHECKING, Any

from byline.errors import BylineError

if TYPE_CHECKING:
    from byline.recipes.protocol import Recipe

NAMES = ("fast", "joo2019", "stout2018")


def named(name: str, **options: Any) -> "Recipe":
    if name not in NAMES:
        raise BylineError(f"There is no recipe {name!r}. Choose from {', '.join(NAMES)}.")
    recipe = getattr(import_module(f"byline.recipes.{name}"), name.title())
    if strays := sorted(options.keys() - {field.name for field in fields(recipe)}):
        raise BylineError(f"The {name} recipe has no option {', '.join(strays)}. Is `recipe=` right?")
    return recipe(**options)
