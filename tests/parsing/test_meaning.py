import pytest

from alloyd.parsing.meaning import deed, means_the_same, refusing_words, says_sign_in, whole


@pytest.mark.parametrize(
    ("piece", "text", "found"),
    [
        ("Ann", "Ann Lee", True),
        ("Ann", "Anna", False),
        ("2", "Order #2.", True),
        ("2", "12", False),
        ("2", "2.50", False),
        ("50", "2,50", False),
        ("C++", "Learn C++17", True),
        ("a.c", "abc", False),
        ("Jos", "José", False),
    ],
)
def test_a_piece_is_found_only_where_it_stands_whole(piece, text, found):
    assert bool(whole(piece).search(text)) is found


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Save changes", "save"),
        ("Yes, delete it", "delete"),
        ("Eintrag löschen", "delete"),
        ("保存", "save"),
        ("Saved searches", None),
        ("Latest post", None),
        ("", None),
    ],
)
def test_a_controls_wording_announces_its_deed(name, expected):
    assert deed(name) == expected


@pytest.mark.parametrize(
    ("shown", "found", "same"),
    [
        ("Save", "SAVE", True),
        ("Save", "Save changes", True),
        ("Save", "Update", True),
        ("Add", "Create", True),
        ("Delete", "Remove", True),
        ("Save", "Delete", False),
        ("Save", "Save as draft", False),
        ("Save", "Don't save", False),
        ("Save", "Save and publish", False),
        ("Delete", "Delete all", False),
        ("Delete", "Delete account", False),
        ("Delete comment", "Delete post", False),
        ("Pay 10", "Pay 100", False),
        ("Publish", "Unpublish", False),
        ("Approve", "Reject", False),
        ("Refund", "Deactivate", False),
        ("Add user", "Create invoice", False),
    ],
)
def test_a_reworded_control_must_make_the_same_change(shown, found, same):
    assert means_the_same(shown, found) is same


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Log in", True), ("Anmelden", True), ("Sign up", False), ("Publish catalog on web", False)],
)
def test_signing_in_is_known_by_its_words(text, expected):
    assert says_sign_in(text) is expected


def test_a_refusal_is_known_by_its_words():
    assert refusing_words("Error: the note could NOT be saved") == {"error", "not"}
    assert not refusing_words("The note was saved")
