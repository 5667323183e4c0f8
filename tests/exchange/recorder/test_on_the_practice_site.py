import pytest

from alloyd.browser.launching.launch import BrowserPool
from alloyd.exchange.files import imported
from alloyd.practice.server import serve
from alloyd.practice.shop import PASSWORD, USERNAME, Customer, Shop
from alloyd.runner.graph import execute
from alloyd.runner.inputs import Inputs
from alloyd.services.runs.repairs import repaired
from exchange.recorder.recorder_files import by_id, change, click, down, file, go, lands, press, up

OTHER = {"company": "Quill Works", "email": "q@quill.example", "city": "Oslo", "plan": "Wholesale"}


def signing_in(site):
    return (
        {"type": "setViewport", "width": 1200, "height": 800, "deviceScaleFactor": 1},
        go(f"{site}/sign-in", title="Sign in · Lantern Supply"),
        click(*by_id("Username", "username")),
        change(USERNAME, *by_id("Username", "username")),
        *press("Tab"),
        change(PASSWORD, *by_id("Password", "password")),
        down("Enter", **lands(f"{site}/customers", "Customers · Lantern Supply")),
        up("Enter"),
    )


def adding(site):
    return (
        *signing_in(site),
        click(
            *("aria/Add customer", "main > div.title > a", "xpath//html/body/main/div[1]/a"),
            *("pierce/main > div.title > a", "text/Add customer"),
            **lands(f"{site}/customers/new", "Add a customer · Lantern Supply"),
        ),
        click(*by_id("Company", "company")),
        down("Shift"),
        change("T", *by_id("Company", "company")),
        up("Shift"),
        change("Tern Maps", *by_id("Company", "company"), "text/T"),
        *press("Tab"),
        change("t@tern.example", *by_id("Email", "email")),
        *press("Tab"),
        change("Porto", *by_id("City", "city")),
        click(*by_id("Plan", "plan")),
        change("trade", *by_id("Plan", "plan")),
        click("aria/Newsletter", "label.tick > input", "xpath//html/body/main/form/label[5]/input"),
        click(
            *("aria/Save customer", "main button", "xpath//html/body/main/form/button"),
            *("pierce/main button", "text/Save customer"),
            **lands(f"{site}/customers/8"),
        ),
    )


def only_css(step):
    kept = [c for c in step.get("selectors", []) if "/" not in c[0]]
    return step | {"selectors": kept} if kept else step


@pytest.fixture
async def run(tmp_path):
    browsers = BrowserPool(None)

    async def ignore(event):
        pass

    async def run(workflow, secrets, values, **more):
        return await execute(workflow, Inputs(values, secrets, tmp_path, **more), browsers, ignore)

    yield run
    await browsers.close()


def brought(steps):
    secrets = {}
    return imported(file(*steps), keep=secrets.__setitem__), secrets


async def test_a_file_runs_with_other_values_and_a_refusal_is_no_success(run):
    shop = Shop()
    async with serve(shop=shop) as site:
        workflow, secrets = brought(adding(site))
        assert [node.name for node in workflow.nodes] == ["Sign in", "Add a customer", "Summarize"]
        end = await run(workflow, secrets, OTHER)
        assert end.status == "succeeded", end.reason
        added = [Customer("Quill Works", "q@quill.example", "Oslo", "wholesale", True)]
        assert list(shop.customers.values())[7:] == added
        assert (await run(workflow, secrets, OTHER | {"email": "q@quill"})).status == "failed"
        assert list(shop.customers.values())[7:] == added


async def test_a_file_with_only_css_runs_and_its_elements_are_then_known_in_full(run):
    shop, found = Shop(), []

    async def note(steps):
        found.extend(steps)

    async with serve(shop=shop) as site:
        workflow, secrets = brought(map(only_css, adding(site)))
        end = await run(workflow, secrets, OTHER, on_repairs=note)
        assert end.status == "succeeded", end.reason
        workflow = repaired(workflow, {step.id: step for step in found})
        assert list(workflow.steps())[-1].aim.target.name == "Save customer"
        end = await run(workflow, secrets, {})
        assert end.status == "succeeded", end.reason
    assert list(shop.customers.values())[7:] == [
        Customer("Quill Works", "q@quill.example", "Oslo", "wholesale", True),
        Customer("Tern Maps", "t@tern.example", "Porto", "trade", True),
    ]


async def test_a_row_that_the_file_knows_only_by_its_position_is_left_alone(run):
    shop = Shop()
    row = next(n for n, each in enumerate(shop.invoices.values(), 1) if not each.paid)
    async with serve(shop=shop) as site:
        pay = click(f"tr:nth-of-type({row}) form[action*='/pay'] button")
        end = await run(*brought((*signing_in(site), go(f"{site}/invoices"), pay)), {})
    assert (end.status, shop.invoices) == ("failed", Shop().invoices)
    assert "more than one fits" in end.reason
