"""The OT model's torch modules, which import no spaCy or thinc."""
