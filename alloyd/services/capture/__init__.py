"""What the extension captures: consent, storage, browsing it and forgetting it."""
