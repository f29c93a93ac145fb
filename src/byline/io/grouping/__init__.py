"""Authors, from posts in any order, from PAN feeds, or as a program gave them."""
