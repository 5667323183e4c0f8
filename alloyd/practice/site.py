"""The practice site's routes. Jinja escapes every value, so what was typed stays text."""

import math
import secrets
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Literal, NoReturn

from aiohttp import web
from aiohttp.typedefs import Handler

from alloyd.practice.shop import PASSWORD, PLANS, USERNAME, Customer, Shop, ShopError

if TYPE_CHECKING:
    from jinja2 import Environment

INVOICES_A_PAGE = 8
OPEN_PATHS = ("/sign-in", "/style.css")
POLICY = "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'"


@dataclass(frozen=True)
class FlashMessage:
    kind: Literal["success", "error"]
    text: str


@dataclass
class SiteSession:
    """One signed-in browser, and what its next page has to say."""

    notice: FlashMessage | None = None


class Site:
    def __init__(self, shop: Shop) -> None:
        self._shop = shop
        self._visits: dict[str, SiteSession] = {}

    def application(self) -> web.Application:
        app = web.Application(middlewares=[self._guard])
        app.add_routes(
            [
                web.get("/", self._home),
                web.get("/style.css", self._style),
                web.get("/sign-in", self._sign_in_form),
                web.post("/sign-in", self._sign_in),
                web.post("/sign-out", self._sign_out),
                web.get("/customers", self._customers),
                web.get("/customers/new", self._customer_form),
                web.post("/customers/new", self._add_customer),
                web.get(r"/customers/{number:\d{1,9}}", self._customer),
                web.get("/invoices", self._invoices),
                web.post("/invoices/{number}/{deed:pay|remind}", self._change_invoice),
            ]
        )
        return app

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path not in OPEN_PATHS and not self._visit(request):
            raise web.HTTPSeeOther("/sign-in")
        try:
            return await handler(request)
        except web.HTTPNotFound:
            return self._page(request, "missing", status=404)

    async def _home(self, request: web.Request) -> NoReturn:
        raise web.HTTPSeeOther("/customers")

    async def _style(self, request: web.Request) -> web.Response:
        sheet = files(__package__).joinpath("pages", "style.css").read_bytes()
        return web.Response(body=sheet, content_type="text/css")

    async def _sign_in_form(self, request: web.Request, refusal: str = "") -> web.Response:
        return self._page(request, "sign_in", refusal, username=USERNAME, password=PASSWORD)

    async def _sign_in(self, request: web.Request) -> web.Response:
        form = await request.post()
        if (form.get("username"), form.get("password")) != (USERNAME, PASSWORD):
            return await self._sign_in_form(request, "The username or the password is wrong.")
        token = secrets.token_urlsafe()
        self._visits[token] = SiteSession()
        onward = web.HTTPSeeOther("/customers")
        onward.set_cookie(_cookie_name(request), token, httponly=True, samesite="Lax")
        raise onward

    async def _sign_out(self, request: web.Request) -> NoReturn:
        del self._visits[request.cookies[_cookie_name(request)]]
        raise web.HTTPSeeOther("/sign-in")

    async def _customers(self, request: web.Request) -> web.Response:
        words = request.query.get("q", "").strip()
        return self._page(request, "customers", words=words, customers=self._shop.search(words))

    async def _customer_form(self, request: web.Request) -> web.Response:
        blank = Customer("", "", "", "starter", newsletter=False)
        return self._page(request, "new_customer", customer=blank)

    async def _add_customer(self, request: web.Request) -> web.Response:
        form = await request.post()
        company, email, city, plan = (
            str(form.get(field, "")).strip() for field in ("company", "email", "city", "plan")
        )
        customer = Customer(company, email, city, plan, newsletter="newsletter" in form)
        try:
            number = self._shop.add(customer)
        except ShopError as refusal:
            return self._page(request, "new_customer", str(refusal), customer=customer)
        raise self._onward(
            request, f"/customers/{number}", FlashMessage("success", f"{company} was added.")
        )

    async def _customer(self, request: web.Request) -> web.Response:
        customer = self._shop.customers.get(int(request.match_info["number"]))
        if not customer:
            raise web.HTTPNotFound
        theirs = (i for i in self._shop.invoices.values() if i.company == customer.company)
        owed = sum(invoice.amount for invoice in theirs if not invoice.paid)
        return self._page(request, "customer", customer=customer, owed=owed)

    async def _invoices(self, request: web.Request) -> web.Response:
        invoices = list(self._shop.invoices.values())
        last = math.ceil(len(invoices) / INVOICES_A_PAGE)
        page = min(_page_number(request), last)
        shown = invoices[(page - 1) * INVOICES_A_PAGE : page * INVOICES_A_PAGE]
        return self._page(request, "invoices", invoices=shown, page=page, last=last)

    async def _change_invoice(self, request: web.Request) -> NoReturn:
        number = request.match_info["number"]
        try:
            if request.match_info["deed"] == "pay":
                self._shop.mark_paid(number)
                notice = FlashMessage("success", f"Invoice {number} was marked as paid.")
            else:
                self._shop.remind(number)
                notice = FlashMessage("success", f"A reminder for invoice {number} was sent.")
        except ShopError as refusal:
            notice = FlashMessage("error", str(refusal))
        raise self._onward(request, f"/invoices?page={_page_number(request)}", notice)

    def _visit(self, request: web.Request) -> SiteSession | None:
        return self._visits.get(request.cookies.get(_cookie_name(request), ""))

    def _onward(self, request: web.Request, path: str, notice: FlashMessage) -> web.HTTPSeeOther:
        if visit := self._visit(request):
            visit.notice = notice
        return web.HTTPSeeOther(path)

    def _page(
        self,
        request: web.Request,
        name: str,
        refusal: str = "",
        status: int = 200,
        **values: object,
    ) -> web.Response:
        visit, notice = self._visit(request), None
        if refusal:
            notice, status = FlashMessage("error", refusal), 422
        elif visit and status == 200:
            notice, visit.notice = visit.notice, None
        html = (
            _pages()
            .get_template(f"{name}.html")
            .render(values, notice=notice, signed_in=bool(visit), path=request.path, plans=PLANS)
        )
        headers = {"Content-Security-Policy": POLICY, "Cache-Control": "no-store"}
        return web.Response(text=html, status=status, content_type="text/html", headers=headers)


@cache
def _pages() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader(__package__, "pages")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined)


def _cookie_name(request: web.Request) -> str:
    """Cookies are shared by all ports, so two practice sites need different names."""
    return f"practice-{request.url.port}"


def _page_number(request: web.Request) -> int:
    try:
        return max(1, int(request.query.get("page", "1")))
    except ValueError:
        return 1
