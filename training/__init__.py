"""The commands that fit the shipped weights, and the questions that are ours to fit them on."""
