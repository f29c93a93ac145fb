"""One normaliser and one tokeniser, with switches."""
