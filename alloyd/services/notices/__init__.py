"""Tells the user what happened, on the desktop or by a webhook."""
