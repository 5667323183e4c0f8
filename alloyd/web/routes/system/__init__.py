"""Routes for the daemon itself: its status, store, model and notices."""
