"""What differs between two versions' docs, as someone who upgrades needs it. `comparing.between` is the way in."""
