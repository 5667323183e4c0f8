"""Reads the JSON that Chrome DevTools' Recorder exports."""
