"""Saves what runs collect and download into the folders that the user has named."""
