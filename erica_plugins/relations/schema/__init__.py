"""Entity types and relations that are named at run time."""
