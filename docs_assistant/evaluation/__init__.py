"""Measuring how well a docs folder answers a file of questions."""
