"""From files, archives and workbooks to text, rows and chunks."""
