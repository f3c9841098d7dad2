"""The components: Docs in, events out."""
