"""Coreference: the coarse-to-fine resolver of Lee et al. (2018), and its scorer."""
