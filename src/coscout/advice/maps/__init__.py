"""A field as a map of its people, organisations, countries or topics."""
