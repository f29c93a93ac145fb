"""The 2019 paper's features."""
