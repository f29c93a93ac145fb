"""Members that need torch: the `neural` extra."""
