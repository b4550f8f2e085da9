"""Safe writes, locks, and stored tables and arrays."""
