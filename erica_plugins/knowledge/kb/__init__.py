"""A knowledge base in one DuckDB file, and the files that it is built from."""
