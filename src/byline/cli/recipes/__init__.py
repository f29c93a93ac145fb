"""The options of `byline train` that belong to one recipe."""
