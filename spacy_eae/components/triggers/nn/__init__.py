"""The detector's torch module, which imports no spaCy or thinc."""
