"""Reading files into Docs, and writing Docs to files."""
