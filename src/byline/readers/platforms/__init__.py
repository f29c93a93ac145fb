"""One file a platform. Each tells its own records by their shape, and finds the posts in them."""
