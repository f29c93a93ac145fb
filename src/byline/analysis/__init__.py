"""Questions asked of a model or an input."""
