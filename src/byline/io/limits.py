"""Bounds on what a file can make us hold, set well above real use."""

POST_CHARACTERS = 1_000_000
RECORD_CHARACTERS = 32_000_000  # one line of a table, or one JSON record
FEED_BYTES = 256_000_000
IMAGE_BYTES = 64_000_000
SHEET_CELLS = 20_000_000

# A compressed file may unpack to this many bytes, or to so many times its own size if that is more.
UNPACKED_BYTES, UNPACKED_RATIO = 128_000_000, 250
