"""What people know, and who knows most about a text."""
