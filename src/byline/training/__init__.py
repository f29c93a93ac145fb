"""From labelled authors to a model. `trainer` is where it starts."""
