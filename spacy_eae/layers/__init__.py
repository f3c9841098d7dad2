"""Thinc models, and the steps from Docs to their tensors."""
