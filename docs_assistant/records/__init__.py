"""Typed values that are handed from layer to layer, or stored. They know no store and no model."""
