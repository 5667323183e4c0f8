"""Routes for saved workflows."""
