"""Routes for running workflows: once, in batches and on schedules."""
