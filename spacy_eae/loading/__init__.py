"""Loading the ready-made pipeline and saved ones."""

# The name of the ready-made pipeline, as `spacy.load` and our commands take it.
READY_MADE = "spacy_eae"
