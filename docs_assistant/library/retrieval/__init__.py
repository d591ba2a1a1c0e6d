"""The few dozen passages that may answer a question, with the evidence for each. Nothing here is fitted."""
