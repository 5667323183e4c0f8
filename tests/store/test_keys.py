import subprocess
import sys

import pytest

from alloyd.errors import AlloyError, UsageError
from alloyd.store.store import LockedError, WrongPassphraseError


def test_a_passphrase_store_opens_only_with_it(reopen, home):
    mark = reopen("caf\u00e9").derive("test")
    with pytest.raises(WrongPassphraseError):
        reopen("cafe")
    with pytest.raises(LockedError):
        reopen()
    store = reopen("cafe\u0301")
    assert (store.key_source, store.derive("test")) == ("passphrase", mark)
    assert not (home / "store.key").exists()


def test_a_keychain_store_waits_for_the_keychain(keychain, reopen, home):
    mark = reopen().derive("test")
    keychain.locked = True
    with pytest.raises(LockedError, match="keychain"):
        reopen()
    keychain.locked = False
    store = reopen()
    assert (store.key_source, store.derive("test")) == ("keychain", mark)
    assert not (home / "store.key").exists()


def test_with_no_keychain_the_key_is_in_a_file(store, reopen, home):
    assert store.key_source == "file"
    with pytest.raises(WrongPassphraseError, match="without a passphrase"):
        reopen("anything")
    (home / "store.key").unlink()
    with pytest.raises(LockedError, match=r"store\.key is missing"):
        reopen()


def test_a_log_without_its_keys_is_not_started_afresh(store, reopen, home):
    store.close()
    (home / "store/keys.db").unlink()
    with pytest.raises(AlloyError, match="are gone"):
        reopen()


@pytest.mark.parametrize("passphrase", [None, "lost"])
async def test_the_latest_recovery_key_opens_the_store_however_it_is_typed(
    reopen, sql, on_disk, passphrase
):
    store = reopen(passphrase)
    expected = store.key_source, store.derive("test")
    earlier = await store.new_recovery_key()
    [(wrapping,)] = sql("keys.db", "SELECT sealed FROM wrappings WHERE source = 'recovery'")
    key = await store.new_recovery_key()
    assert wrapping not in on_disk()
    with pytest.raises(WrongPassphraseError):
        reopen(earlier)
    for typed in key, key.lower().replace("-", ""), f" {' '.join(key)}\n", passphrase:
        store = reopen(typed)
        assert (store.key_source, store.derive("test")) == expected


@pytest.mark.parametrize("source", ["passphrase", "keychain", "file"])
async def test_a_new_passphrase_destroys_the_old_way_in(
    request, reopen, home, sql, on_disk, source
):
    entries = request.getfixturevalue("keychain").entries if source == "keychain" else {}
    old = "old" if source == "passphrase" else None
    store = reopen(old)
    assert store.key_source == source
    [(wrapping,)] = sql("keys.db", "SELECT sealed FROM wrappings")
    mark, recovery_key = store.derive("test"), await store.new_recovery_key()
    await store.change_passphrase("new")
    assert store.key_source == "passphrase"
    assert wrapping not in on_disk()
    assert not entries
    assert not (home / "store.key").exists()
    with pytest.raises(WrongPassphraseError if old else LockedError):
        reopen(old)
    assert reopen("new").derive("test") == reopen(recovery_key).derive("test") == mark


async def test_an_empty_passphrase_is_refused(store, reopen):
    with pytest.raises(UsageError, match="empty"):
        await store.change_passphrase("")
    assert reopen().key_source == "file"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_stretching_gives_its_memory_back():
    script = """
from alloyd.store import cipher, master
def resident():
    return int(open("/proc/self/status").read().split("VmRSS:")[1].split()[0])
before = resident()
for _ in range(3):
    cipher.stretch("words", b"salt", **{**master.SCRYPT_COST, "p": 1})
print(resident() - before)
"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 8_000
