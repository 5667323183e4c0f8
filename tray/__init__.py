"""The tray icon: a process of its own, and a client of the daemon like any other.

It is installed as `alloyd.tray`. Its imports are relative, so that checkers can read it in place.
"""
