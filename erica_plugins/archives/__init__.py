"""Model archives: packing, checking, slimming and averaging them."""
