"""The shop's records and rules. They live in memory, and start afresh with each server."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import cycle

USERNAME = "clerk"
PASSWORD = "lantern-42"  # shown on the sign-in page
PLANS = {"starter": "Starter", "trade": "Trade", "wholesale": "Wholesale"}
EMAIL = re.compile(r"[^@\s]+@[^@\s.]+(\.[^@\s.]+)+")
FIRST_CUSTOMERS = (
    ("Amber Kiln Pottery", "Lisbon", "trade"),
    ("Blue Heron Books", "Dublin", "starter"),
    ("Copper Finch Cycles", "Utrecht", "wholesale"),
    ("Driftwood Lane Bakery", "Halifax", "trade"),
    ("Elm and Anchor Hotel", "Bergen", "wholesale"),
    ("Foxglove Print Works", "Leeds", "starter"),
    ("Granite Owl Coffee", "Denver", "trade"),
)
FIRST_INVOICE_NUMBERS = range(1041, 1060)


class ShopError(Exception):
    """The shop will not do that. The message is shown on the page."""


@dataclass(frozen=True)
class Customer:
    company: str
    email: str
    city: str
    plan: str
    newsletter: bool


@dataclass
class Invoice:
    number: str
    company: str
    amount: Decimal
    paid: bool
    reminders: int = 0


class Shop:
    def __init__(self) -> None:
        self.customers: dict[int, Customer] = {}
        for company, city, plan in FIRST_CUSTOMERS:
            email = f"orders@{company.lower().replace(' ', '')}.example"
            self.add(Customer(company, email, city, plan, newsletter=plan == "trade"))
        invoices = (
            Invoice(f"INV-{n}", customer.company, Decimal(n**3 % 9973 + 400) / 5, paid=n % 3 == 0)
            for n, customer in zip(FIRST_INVOICE_NUMBERS, cycle(self.customers.values()))
        )
        self.invoices = {invoice.number: invoice for invoice in invoices}

    def search(self, words: str) -> dict[int, Customer]:
        return {
            number: customer
            for number, customer in self.customers.items()
            if words.casefold() in f"{customer.company} {customer.email} {customer.city}".casefold()
        }

    def add(self, customer: Customer) -> int:
        """Adds a customer, and returns their number. A name may repeat, as the guide's runs do."""
        if not customer.company:
            raise ShopError("Enter the company's name.")
        if not EMAIL.fullmatch(customer.email):
            raise ShopError("Enter an email address such as orders@shop.example.")
        if customer.plan not in PLANS:
            raise ShopError("Choose one of the plans.")
        number = 301 + len(self.customers)
        self.customers[number] = customer
        return number

    def mark_paid(self, number: str) -> None:
        self._unpaid(number).paid = True

    def remind(self, number: str) -> None:
        self._unpaid(number).reminders += 1

    def _unpaid(self, number: str) -> Invoice:
        if number not in self.invoices:
            raise ShopError(f"There is no invoice {number}.")
        if self.invoices[number].paid:
            raise ShopError(f"Invoice {number} is already paid.")
        return self.invoices[number]
