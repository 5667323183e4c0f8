"""What Alloy talks about, as frozen models and pure functions. No I/O."""
