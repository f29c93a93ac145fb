"""What every stage runs on: arrays and compiled loops, threads, progress, and outputs that appear whole."""
