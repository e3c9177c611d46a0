"""File formats that several tasks read into a `Document`, or write from one."""
