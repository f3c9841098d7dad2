"""The metrics, which compare predicted Docs with gold ones."""
