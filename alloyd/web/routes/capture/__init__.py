"""Routes for what is captured: consent, activity, forgetting, and the workflows made from it."""
