"""The texts and facts that the reward models learn from: `python -m recipes.rewards`."""
