"""Over HTTP/2 Chromium cannot be kept from sending a change again, so that must be noticed."""

import asyncio
import datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from alloyd.browser.launching.launch import BrowserPool
from alloyd.browser.launching.session import Session, go_to
from alloyd.browser.verdict import Evidence, judge
from alloyd.domain.steps import Expect

# It answers with how many posts it has had, and hangs up on the second.
SERVER = """
const pem = require('fs').readFileSync(process.argv[1]);
let posts = 0, socket;
const server = require('http2').createSecureServer({key: pem, cert: pem}, (request, answer) => {
  if (request.method === 'POST' && ++posts === 2) return setTimeout(() => socket.destroy(), 50);
  answer.setHeader('content-type', 'text/html');
  answer.end(String(posts));
});
server.on('secureConnection', (opened) => { socket = opened; });
server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
"""


def key_and_certificate():
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name = x509.Name.from_rfc4514_string("CN=127.0.0.1")
    builder = x509.CertificateBuilder(
        name, name, key.public_key(), 1, now, now + datetime.timedelta(days=1)
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return private + builder.sign(key, hashes.SHA256()).public_bytes(pem)


@pytest.fixture
async def address(tmp_path):
    (pem := tmp_path / "server.pem").write_bytes(key_and_certificate())
    server = await asyncio.create_subprocess_exec(
        "node", "-e", SERVER, pem, stdout=asyncio.subprocess.PIPE
    )
    yield f"https://127.0.0.1:{int(await server.stdout.readline())}/"
    server.kill()
    await server.wait()


async def test_a_change_that_was_sent_again_is_told_from_one_that_was_not(address):
    browsers = BrowserPool(None)
    try:
        async with browsers.context() as given:
            context = await given.browser.new_context(ignore_https_errors=True)
            tab = await (await Session.begin(context, may_commit=True)).new_tab()
            await go_to(tab, address)
            for posts, is_resent in (("1", False), ("3", True), ("4", False)):
                await tab.mark()
                save = "fetch('/', {method: 'POST', body: 'a'}).then(answer => answer.text())"
                assert await tab.page.evaluate(save) == posts
                await tab.rest(5)
                [flight] = [each for each in tab.flights() if each.request.method == "POST"]
                assert await flight.was_resent() == is_resent
    finally:
        await browsers.close()


def test_a_change_that_was_sent_again_is_in_doubt():
    verdict = judge(Expect(), Evidence(was_resent=True))
    assert (verdict.status, "may have arrived twice" in verdict.reason) == ("unknown", True)
