"""HMP's torch modules and losses, which import no spaCy or thinc."""
