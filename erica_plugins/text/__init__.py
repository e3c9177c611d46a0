"""From raw text or tokens to a `Document`."""
