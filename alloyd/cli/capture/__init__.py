"""Commands that control capture and make workflows from it."""
