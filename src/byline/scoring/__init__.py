"""From a batch of authors to their profiles."""
