"""What ERICA's smaller tasks share: each scores the labels of one example at a time."""
