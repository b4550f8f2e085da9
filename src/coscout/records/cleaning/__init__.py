"""From a staging table's strings to names, addresses, identifiers and types."""
