"""Torch modules and transport maths. Nothing here imports spaCy or thinc."""
