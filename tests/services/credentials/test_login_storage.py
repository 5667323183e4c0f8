"""Sites that keep their session in IndexedDB, session storage or a partitioned cookie."""

import pytest
from aiohttp import web

from alloyd.browser.launching import window
from alloyd.browser.launching.launch import BrowserPool
from support.capturing import Servers
from support.chromium import paired_chromium
from support.daemon import free_port

# Each site has `keep(token)` and `held()`. A token is good once: `/who` answers with the next.
IN_DATABASE = """
const done = (request) => new Promise((ok) => { request.onsuccess = () => ok(request.result) });
async function store(name) {
  const opening = indexedDB.open('app', 3);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore('people', {keyPath: 'id'}).createIndex('by', ['id', 'kind']);
    opening.result.createObjectStore('plain');
  };
  return (await done(opening)).transaction(name, 'readwrite').objectStore(name);
}
async function keep(accessToken) {
  await done((await store('people')).put({id: 1, kind: 'me', accessToken, note: null}));
  const odd = [new Date(5), new Uint8Array([7]), new Map([['a', new Set([2n])]])];
  await done((await store('plain')).put(odd, ['odd', 1]));
}
async function held() {
  const me = await done((await store('people')).index('by').get([1, 'me']));
  const [date, bytes, map] = await done((await store('plain')).get(['odd', 1])) ?? [];
  const isWhole = me?.note === null && +date === 5 && bytes[0] === 7 && map.get('a').has(2n);
  return isWhole && me.accessToken;
}"""
SITES = {
    "database": IN_DATABASE,
    "session": "const keep = (it) => { sessionStorage.token = it },"
    " held = () => sessionStorage.token",
    "partitioned": "const keep = () => {}, held = () => ''",
}
PAGE = """<!doctype html><body><script>%s</script><script type=module>
const token = location.hash.slice(1) || await held() || '';
const {user, next} = await (await fetch('/who', {headers: {token}})).json();
if (user) await keep(next);
else if (sessionStorage.length) { sessionStorage.clear(); location.reload() }
document.body.innerHTML = user ? `<h1>Report</h1><p id=line>Balance for ${user} ${next}</p>`
  : '<h1>Sign in</h1><form><input name=user><input type=password><button>Sign in</button></form>';
</script>"""


class Sites:
    def __init__(self, servers):
        self.port, self.users, self.issued, self.asked = free_port(), {}, [], []
        app = web.Application()
        app.router.add_get("/{path:.*}", self._answer)
        servers.serve(app, self.port)

    def url(self, kind):
        return f"http://{kind}.localhost:{self.port}/"

    def issue(self, user):
        self.issued.append(f"plum-orchard-number-{len(self.issued)}")
        self.users[self.issued[-1]] = user
        return self.issued[-1]

    async def _answer(self, request):
        kind = request.host.partition(".")[0]
        if request.path != "/who":
            return web.Response(text=PAGE % SITES[kind], content_type="text/html")
        self.asked.append(request.headers["token"] or request.cookies.get("visit"))
        user = self.users.pop(self.asked[-1], None)
        following = self.issue(user)
        answer = web.json_response({"user": user, "next": following})
        if user and kind == "partitioned":
            cookie = f"visit={following}; Secure; HttpOnly; SameSite=None; Partitioned"
            answer.headers["Set-Cookie"] = cookie
        return answer


@pytest.fixture(scope="module")
def servers():
    running = Servers()
    yield running
    running.close()


@pytest.fixture(scope="module")
def sites(servers):
    return Sites(servers)


@pytest.fixture(scope="module")
def chromium(shared_daemon, tmp_path_factory):
    with paired_chromium(
        shared_daemon.home / "extension",
        tmp_path_factory.mktemp("profile"),
        lambda: shared_daemon.client.get("/status")["extension_connected"],
    ) as context:
        yield context


def run(daemon, name):
    started = daemon.client.post(f"/workflows/{name}/runs")
    return list(daemon.client.stream(f"/runs/{started['id']}/events"))[-1]["event"]


@pytest.mark.parametrize("kind", SITES)
def test_a_shared_login_carries_it_and_keeps_what_runs_renew(shared_daemon, sites, chromium, kind):
    client, page = shared_daemon.client, chromium.new_page()
    page.goto(f"{sites.url(kind)}#{sites.issue('Ann')}")
    page.get_by_text("Balance for Ann").wait_for()
    page.goto("about:blank")
    client.post("/recording/start", {"name": kind})
    page.goto(sites.url(kind))
    page.locator("#line").click(click_count=3, position={"x": 20, "y": 8})
    client.post("/recording/stop")
    client.post("/logins/share", {"host": f"{kind}.localhost"})
    for _ in range(2):
        assert "Balance for Ann" in run(shared_daemon, kind)["result"]
    assert sites.issued[-3].encode() not in shared_daemon.on_disk()

    # A site that clears a dead session is not handed it again.
    sites.users.clear()
    sites.asked.clear()
    assert run(shared_daemon, kind)["status"] == "needs_you"
    assert len(list(filter(None, sites.asked))) == 1


@pytest.mark.parametrize("kind", SITES)
def test_a_sign_in_made_in_alloys_window_carries_it(servers, sites, kind):
    async def signed_in_then_run():
        browsers = BrowserPool(None)
        try:
            async with browsers.context() as context:

                async def close_when_signed_in(page):
                    await page.get_by_text("Balance for Bob").wait_for()
                    await page.wait_for_timeout(1500)
                    for each in context.pages:
                        await each.close()

                context.once("page", close_when_signed_in)
                visit = await window._watched(context, f"{sites.url(kind)}#{sites.issue('Bob')}")
            state = visit.state.only([f"{kind}.localhost"])
            assert state.tokens() == {sites.issued[-1]}
            async with browsers.context(state.dumped()) as context:
                page = await context.new_page()
                await page.goto(sites.url(kind))
                return await page.inner_text("h1")
        finally:
            await browsers.close()

    assert servers.do(signed_in_then_run()) == "Report"
