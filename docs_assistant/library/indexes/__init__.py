"""A library's index: what it stores, where its pages come from, and keeping it in step with them."""
