"""Sheets as people save them: from a file's bytes to the values of each run, and back."""
