"""The store's only cryptographic operations: seal, sign, and derive a key."""

import hmac
import os
import unicodedata

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDFExpand
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

KEY_SIZE = 32
SIGNATURE_SIZE = 32
_NONCE_SIZE = 12
OVERHEAD = _NONCE_SIZE + 16
"""What sealing adds: the nonce and the tag."""


class BrokenSealError(Exception):
    """The key is wrong, or the data was changed or belongs somewhere else."""


def new_key() -> bytes:
    return os.urandom(KEY_SIZE)


def subkey(master: bytes, purpose: str) -> bytes:
    return HKDFExpand(SHA256(), KEY_SIZE, encoded(purpose)).derive(master)


def stretch(passphrase: str, salt: bytes, n: int, r: int, p: int) -> bytes:
    # Systems differ in how they spell an accented letter.
    """A key derived from a passphrase, with scrypt."""
    spelled = encoded(unicodedata.normalize("NFKC", passphrase))
    return Scrypt(salt, KEY_SIZE, n, r, p).derive(spelled)


def seal(key: bytes, plain: bytes, *place: object) -> bytes:
    """Encrypts with AES-GCM. `place` is the associated data, which `unseal` must be given too."""
    nonce = os.urandom(_NONCE_SIZE)
    return nonce + AESGCM(key).encrypt(nonce, plain, _joined(place))


def unseal(key: bytes, sealed: bytes, *place: object) -> bytes:
    try:
        return AESGCM(key).decrypt(sealed[:_NONCE_SIZE], sealed[_NONCE_SIZE:], _joined(place))
    except (InvalidTag, TypeError, ValueError):  # a damaged SQLite cell can be of any type or size
        raise BrokenSealError from None


def sign(key: bytes, *parts: object) -> bytes:
    return hmac.digest(key, _joined(parts), "sha256")


def encoded(text: str) -> bytes:
    """The text as UTF-8, keeping the lone surrogates that arguments and variables can hold."""
    return text.encode(errors="surrogatepass")


def _joined(parts: tuple[object, ...]) -> bytes:
    """Each part follows its length, so that ("ab", "c") differs from ("a", "bc")."""
    pieces = (part if isinstance(part, bytes) else encoded(str(part)) for part in parts)
    return b"".join(len(piece).to_bytes(4) + piece for piece in pieces)
