import pytest

from alloyd.errors import AlloyError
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
