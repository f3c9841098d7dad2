"""The torch modules of `event_resolver`."""
