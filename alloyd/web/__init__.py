"""The HTTP API and the extension's socket: thin, with no rules of their own."""
