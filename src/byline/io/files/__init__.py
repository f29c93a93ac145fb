"""Where bytes lie: in folders and archives, compressed or not."""
