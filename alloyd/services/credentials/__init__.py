"""The secrets and sign-ins that runs use, kept in the vault."""
