"""The use cases. They hold the rules; `web/` only maps routes to them."""
