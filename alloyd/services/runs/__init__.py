"""Plans, starts, stores and resumes runs."""
