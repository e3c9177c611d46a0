"""Rewards from world knowledge: Universal Schema models, and policy gradient for coreference."""
