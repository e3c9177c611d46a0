"""A PDF places letters on pages. These steps find its lines, then its paragraphs."""
