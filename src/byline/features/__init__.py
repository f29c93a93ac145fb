"""Feeds or posts to matrices."""
