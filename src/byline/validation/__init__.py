"""Linking, folds, metrics, calibration and prevalence, on arrays only."""
