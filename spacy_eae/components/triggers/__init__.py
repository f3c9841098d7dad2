"""`event_trigger_detector`: a span classifier that finds and types triggers."""
