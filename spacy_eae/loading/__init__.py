"""Loading the ready-made pipeline and saved ones."""

# The name of the ready-made pipeline, as `spacy.load` and our commands take it.
READY_MADE = "spacy_eae"
# The name of each size, as our commands and `start_from` take it.
SIZES = {"base": READY_MADE, "small": f"{READY_MADE}:small"}
