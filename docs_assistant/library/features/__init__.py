"""The named features that fitted weights apply to: of a passage, of a unit in it, and of a whole answer."""
