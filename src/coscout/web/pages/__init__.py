"""One module for each group of pages. Its `router` also serves their JSON and downloads."""
