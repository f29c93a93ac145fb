"""From scores to answers, and how good those are: calibration, thresholds, prevalence and metrics."""
