"""Serves the studio's files, and its two ways to sign in: a ticket, and the side panel's key."""

import base64
import hashlib
import json
from importlib.resources import files
from pathlib import Path

from aiohttp import web

from alloyd.services.sign_in import SignIn
from alloyd.web.guard import bearer, refusal

STUDIO = "/alloy-studio/"
"""The extension's manifest keeps content scripts out of this path, whatever the port."""
STATIC = Path(__file__).with_name("static")
_TYPES = {
    "index.html": "text/html; charset=utf-8",
    "studio.js": "text/javascript; charset=utf-8",
    "studio.css": "text/css; charset=utf-8",
    "icon.svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_PRIVATE = {"Cache-Control": "no-store"}


def extension_origin() -> str:
    """The extension's origin. Chromium hashes the manifest's key, writing hex digits as a to p."""
    key = json.loads((files("alloyd.extension") / "manifest.json").read_bytes())["key"]
    digits = hashlib.sha256(base64.b64decode(key)).hexdigest()[:32]
    return "chrome-extension://" + "".join(chr(ord("a") + int(digit, 16)) for digit in digits)


def sign_in_path(sign_in: SignIn) -> str:
    """A path that signs in whoever opens it first."""
    return f"{STUDIO}#ticket={sign_in.ticket()}"


def studio_routes(sign_in: SignIn) -> list[web.RouteDef]:
    headers = {
        "Content-Security-Policy": f"{_POLICY}; frame-ancestors {extension_origin()}",
        "Cross-Origin-Opener-Policy": "same-origin",
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-cache",
    }

    async def home(_: web.Request) -> web.StreamResponse:
        raise web.HTTPFound(STUDIO)

    async def file(request: web.Request) -> web.StreamResponse:
        name = request.match_info["file"] or "index.html"
        if name not in _TYPES:
            raise web.HTTPNotFound
        if not (STATIC / name).is_file():
            return refusal(404, "The studio has not been built; run `make studio`.")
        return web.FileResponse(STATIC / name, headers=headers | {"Content-Type": _TYPES[name]})

    async def redeem(request: web.Request) -> web.StreamResponse:
        if token := sign_in.redeem((await request.read()).decode(errors="replace")):
            return web.json_response({"token": token}, headers=_PRIVATE)
        return refusal(401, "The ticket is spent or too old; open the studio again.")

    async def prove(request: web.Request) -> web.StreamResponse:
        proof = sign_in.proof(request.query.get("challenge", ""))
        return web.json_response({"proof": proof}, headers=_PRIVATE)

    async def admit(request: web.Request) -> web.StreamResponse:
        if sign_in.is_panel(bearer(request)):
            return web.json_response({"path": sign_in_path(sign_in)}, headers=_PRIVATE)
        return refusal(401, "The panel's key is wrong; reload the extension from Alloy's folder.")

    return [
        web.get("/", home, name="studio.home"),
        web.post(f"{STUDIO}sign-in", redeem, name="studio.redeem"),
        web.get(f"{STUDIO}panel", prove, name="studio.prove"),
        web.post(f"{STUDIO}panel", admit, name="studio.admit"),
        web.get(STUDIO + "{file:[^/]*}", file, name="studio.file"),
    ]
