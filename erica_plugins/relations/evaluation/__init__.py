"""Measures relations against gold labels, and fits thresholds and calibration to them."""
