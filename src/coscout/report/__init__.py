"""Results as words and files: tables, figures, reports and networks."""
