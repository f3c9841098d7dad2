"""brat's standoff format (Stenetorp et al., 2012)."""
