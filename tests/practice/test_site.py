from collections.abc import AsyncIterator

import pytest
from aiohttp import ClientSession, CookieJar

from alloyd.practice import PASSWORD, USERNAME, Shop, serve
from alloyd.practice.shop import Customer

NEW = {"company": "Juniper Gate Florists", "email": "a@juniper.example", "plan": "trade"}


@pytest.fixture
def shop() -> Shop:
    return Shop()


@pytest.fixture
async def stranger(shop: Shop) -> AsyncIterator[ClientSession]:
    async with serve(shop=shop) as url, ClientSession(url, cookie_jar=CookieJar(unsafe=True)) as it:
        yield it


@pytest.fixture
async def clerk(stranger: ClientSession) -> ClientSession:
    await stranger.post("/sign-in", data={"username": USERNAME, "password": PASSWORD})
    return stranger


async def read(visitor: ClientSession, path: str) -> str:
    return await (await visitor.get(path)).text()


async def test_a_stranger_is_shown_how_to_sign_in_and_changes_nothing(stranger, shop):
    page = await (await stranger.post("/customers/new", data=NEW)).text()
    assert USERNAME in page
    assert PASSWORD in page
    assert shop.customers == Shop().customers


async def test_a_wrong_password_is_refused(stranger):
    answer = await stranger.post("/sign-in", data={"username": USERNAME, "password": "guess"})
    assert answer.status == 422
    assert (await stranger.get("/customers")).url.path == "/sign-in"


async def test_signing_out_ends_the_visit(clerk):
    await clerk.post("/sign-out")
    assert (await clerk.get("/customers")).url.path == "/sign-in"


async def test_an_added_customer_is_recorded_and_announced_once(clerk, shop):
    answer = await clerk.post("/customers/new", data=NEW | {"newsletter": "on"})
    assert "Juniper Gate Florists was added." in await answer.text()
    assert "was added" not in await read(clerk, answer.url.path)
    assert Customer(**NEW, city="", newsletter=True) in shop.customers.values()


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ({"company": "  "}, "Enter the company"),
        ({"email": "nowhere"}, "Enter an email address"),
        ({"plan": "gold"}, "Choose one of the plans"),
    ],
)
async def test_a_bad_customer_is_refused_with_the_reason(clerk, shop, change, refusal):
    answer = await clerk.post("/customers/new", data=NEW | change)
    assert answer.status == 422
    assert refusal in await answer.text()
    assert shop.customers == Shop().customers


async def test_search_keeps_only_matching_customers(clerk):
    page = await read(clerk, "/customers?q=dublin")
    assert "Blue Heron Books" in page
    assert "Amber Kiln Pottery" not in page


async def test_typed_markup_stays_text(clerk):
    added = await clerk.post("/customers/new", data=NEW | {"company": '"><b>{{ 6 * 7 }}'})
    for page in (await added.text(), await read(clerk, '/customers?q="><b>')):
        assert "<b>" not in page
        assert "&lt;b&gt;{{ 6 * 7 }}" in page


@pytest.mark.parametrize(("asked", "shown"), [("2", 2), ("99", 3), ("-1", 1), ("two", 1)])
async def test_paging_stays_within_the_invoices(clerk, asked, shown):
    assert f"Page {shown} of 3" in await read(clerk, f"/invoices?page={asked}")


async def test_an_invoice_is_paid_only_once(clerk, shop):
    first = await (await clerk.post("/invoices/INV-1042/pay")).text()
    second = await (await clerk.post("/invoices/INV-1042/pay")).text()
    assert "was marked as paid" in first
    assert "is already paid" in second
    assert shop.invoices["INV-1042"].paid
    assert not shop.invoices["INV-1043"].paid


async def test_a_reminder_goes_to_its_own_invoice(clerk, shop):
    await clerk.post("/invoices/INV-1043/remind")
    assert [i.number for i in shop.invoices.values() if i.reminders] == ["INV-1043"]


async def test_an_unknown_customer_is_not_found(clerk):
    assert (await clerk.get("/customers/9")).status == 404
