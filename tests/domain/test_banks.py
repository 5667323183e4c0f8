import pytest

from alloyd.domain.capture.banks import bank_site
from support.actions import act


def page(address, title="", *headings, **more):
    return act("effect", url=f"https://{address}", title=title, headings=headings, **more)


@pytest.mark.parametrize(
    ("action", "site"),
    [
        (page("secure.harborbank.co.uk/a"), "harborbank.co.uk"),
        (page("www.bankofelm.example/a"), "bankofelm.example"),
        (page("bancodelsur.example/a"), "bancodelsur.example"),
        (page("www.sparkasse-ulm.example/a"), "sparkasse-ulm.example"),
        (page("secure.chase.com/a"), "chase.com"),
        (page("www.onlinebanking.grocer.example/a"), "onlinebanking.grocer.example"),
        (page("fhb.example/a", "Statements | First Harbor Bank"), "fhb.example"),
        (page("fhb.example/a", "First Harbor Bank - Accounts"), "fhb.example"),
        (page("harbor.example/a", "Harbor Credit Union: Pay a bill"), "harbor.example"),
        (page("elm.example/", "Personal Banking | Elm"), "elm.example"),
        (page("bpn.example/a", "Mes comptes – Banque Populaire du Nord"), "bpn.example"),
        (page("vb.example/a", "Umsätze | Volksbank Mitte eG"), "vb.example"),
        (page("sur.example/login", "Banca en línea"), "sur.example"),
        (page("aoi.example/a", "残高照会 | あおい銀行"), "aoi.example"),
        (page("hn.example/a", "조회 | 하늘은행"), "hn.example"),
        (page("elm.example/signin", "Elm", "Log in to online banking"), "elm.example"),
        (page("elm.example/a", "Anmelden", "Willkommen beim Online-Banking"), "elm.example"),
        (page("elm.example/a", "Elm Savings Bank", secret="password"), "elm.example"),
        (page("elm.example/a", "Elm", bank_sign_in=True), "elm.example"),
    ],
)
def test_a_bank_is_known_by_its_name_title_or_sign_in_page(action, site):
    assert bank_site(action) == site


@pytest.mark.parametrize(
    "action",
    [
        page("news.example/a/1", "Harbor Bank raises its rates | The Daily", "Harbor Bank"),
        page("news.example/a/1", "Bank of England Holds Rates"),
        page("news.example/a/1", "The Daily | Why I Left My Bank"),
        page("news.example/a/1", "Online banking is down again - The Daily"),
        page("news.example/", "The Daily", "Deutsche Bank", "Banks fall"),
        page("en.wikipedia.org/wiki/Lloyds_Bank", "Lloyds Bank - Wikipedia"),
        page("en.wikipedia.org/wiki/Online_banking", "Online banking - Wikipedia"),
        page("search.example/?q=Harbor+Bank", "Harbor Bank - Search"),
        page("mail.example/#inbox/1", "Harbor Bank - me@mail.example - Mail"),
        page("acmecrm.example/customers/4", "Acme CRM | Harbor Bank"),
        page("crm.example/customers/4", "Harbor Bank"),
        page("books.example/login", "Sign in", "Connect your bank"),
        page("books.example/a", "Books | Bank"),
        page("books.example/login", "Bank reconciliation"),
        page("school.example/login", "Question Bank"),
        page("leedsfoodbank.example/", "Leeds Food Bank"),
        page("alimentos.example/", "Banco de Alimentos"),
        page("kunden.example/", "Kundendatenbank"),
        page("burbank.example/", "City of Burbank"),
        page("bankruptcy.example/"),
        page("banquets.example/"),
        page("harborbank.blog.example/a"),
    ],
    ids=lambda action: f"{action.url} {action.title}",
)
def test_a_page_that_only_mentions_a_bank_is_none(action):
    assert bank_site(action) is None
