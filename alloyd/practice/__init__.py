"""The practice site: a made-up shop's back office, where nothing can be broken."""

from alloyd.practice.server import serve, serve_on_remembered_port
from alloyd.practice.shop import PASSWORD, USERNAME, Shop

__all__ = ["PASSWORD", "USERNAME", "Shop", "serve", "serve_on_remembered_port"]
