"""Running the encoder, and the arithmetic and fitted weights that turn its vectors into scores."""
