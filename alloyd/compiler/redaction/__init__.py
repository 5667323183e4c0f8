"""The parts of `alloyd.compiler.redact`."""
