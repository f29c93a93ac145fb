"""Scoring on a Dask cluster, with the readers and the model of one machine: the `cluster` extra."""

from byline.errors import require

require("cluster")

from byline.cluster.scoring import predict_files, predict_frame  # noqa: E402

__all__ = ["predict_files", "predict_frame"]
