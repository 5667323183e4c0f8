"""Playwright: launch a browser, find a target, perform a step, check its effect."""
