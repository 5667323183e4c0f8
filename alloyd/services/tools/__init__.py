"""Offers the workflows that the user has allowed to assistants, as tools."""
