"""Results as files: tables, figures, reports and networks."""
