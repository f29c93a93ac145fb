"""Profiles to files, each of which appears whole or not at all."""
