"""Schedules: their events, due times and alerts, and reading when they run."""
