"""What Alloy says to a model, as Markdown files that are installed with the package."""
