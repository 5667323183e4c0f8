import pytest

from alloyd.parsing.numbers import is_identifier

IDS = [
    ("order_number", "10442"),
    ("new_id_2", "77"),
    ("order", "10442"),
    ("selection", "Order 10442 was placed"),
    ("selection", "Your reference: 5521"),
    ("selection", "INV-1042"),
    ("selection", "#412"),
    ("selection", "A4471"),
    ("selection", "00412"),
]
AMOUNTS = [
    ("number_of_orders", "12"),
    ("order_total", "1042"),
    ("invoice", "$1042"),
    ("invoice", "1,042.50"),
    ("price", "EUR 949"),
    ("selection", "12 open tickets"),
    ("rate", "0.05"),
    ("balance", "-40"),
]


@pytest.mark.parametrize(("name", "text"), IDS + AMOUNTS)
def test_an_id_is_told_from_an_amount(name, text):
    assert is_identifier(name, text) == ((name, text) in IDS)
