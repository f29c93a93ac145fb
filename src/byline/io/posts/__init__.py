"""From records to posts, by the layouts in `platforms` or by the names of the columns."""
