"""`event_resolver`: whether each event happened, when, to whom, and which others repeat it."""
