"""Applying the fitted weights: which docs set is meant, which passage answers, and how surely."""
