"""Commands for the secrets and sign-ins that runs use."""
