"""Who is who in a research field, who will write with whom, and who should."""
