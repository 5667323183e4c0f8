"""The task that `alloyd demo` shows, performed with the mouse and keys as a person would."""

from playwright.async_api import Page

from alloyd.practice.shop import PASSWORD, PLANS, USERNAME, Customer

SHOWN = Customer("Juniper Gate Florists", "hello@junipergate.example", "Tokyo", "trade", True)
WANTED = Customer("Kestrel Bay Kayaks", "crew@kestrelbay.example", "Paris", "wholesale", True)


def entries(customer: Customer) -> dict[str, str]:
    """What is entered for the customer, by the field's label."""
    return {
        "Company": customer.company,
        "Email": customer.email,
        "City": customer.city,
        "Plan": PLANS[customer.plan],
    }


async def add_customer(page: Page, url: str) -> None:
    """Signs in, adds `SHOWN`, and selects the confirmation so that it becomes the result."""
    await page.goto(f"{url}/sign-in")
    await _type(page, {"Username": USERNAME, "Password": PASSWORD})
    await page.get_by_role("button", name="Sign in").click()
    await page.get_by_role("link", name="Add customer").click()
    await _type(page, entries(SHOWN))
    await page.get_by_label("Newsletter").check()
    await page.get_by_role("button", name="Save customer").click()
    await page.get_by_role("status").click(click_count=3, position={"x": 30, "y": 20})


async def _type(page: Page, values: dict[str, str]) -> None:
    """Typing also picks from a list, where `select_option` would fire untrusted events."""
    for label, value in values.items():
        await page.get_by_label(label).press_sequentially(value)
        await page.keyboard.press("Tab")
