"""ERICA's contrastive pre-training."""
