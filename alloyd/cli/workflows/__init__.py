"""Commands that show, edit and exchange workflows."""
