"""The chosen language model, the log of its calls, and the rewording of drafts."""
