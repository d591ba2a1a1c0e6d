"""What speaks for an episode answering a query. `memory.recall` weighs it, and `training.recall` fits the weights."""
