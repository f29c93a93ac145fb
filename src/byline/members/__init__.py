"""Classifiers behind one small protocol."""
