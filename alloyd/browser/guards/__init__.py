"""Limits on a browser: where it goes, what it sends, what pictures show, how long it takes."""
