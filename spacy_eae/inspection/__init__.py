"""What `spacy-eae inspect` finds in a corpus."""
