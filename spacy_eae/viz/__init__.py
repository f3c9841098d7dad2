"""Showing events."""
