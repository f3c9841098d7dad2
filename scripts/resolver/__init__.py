"""The recipe of the ready-made `event_resolver`."""
