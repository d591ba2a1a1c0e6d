"""A question as search sees it: its heart, its language, its terms and the names that it speaks of."""
