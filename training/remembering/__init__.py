"""The parts of `training.recall`."""
