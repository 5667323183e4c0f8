"""Commands that run workflows: once, for each row of a sheet, or on a schedule."""
