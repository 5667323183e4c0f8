"""Runs in the user's own browser, over DevTools, with only the run's own tabs in view."""
