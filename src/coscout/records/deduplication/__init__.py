"""Finding the copies of a paper, and fusing them."""
