"""The model folder: its format, its migrations and its card."""
