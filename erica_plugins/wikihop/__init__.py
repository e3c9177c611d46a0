"""WikiHop: chooses the answer to a query among candidates, from several documents."""
