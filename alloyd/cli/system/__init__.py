"""Commands for Alloy itself: the daemon, its store, the tray and the demo."""
