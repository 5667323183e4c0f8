import subprocess
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from alloyd.errors import AlloyError
from alloyd.practice import serve, serve_on_remembered_port
from support.daemon import ALLOYD


async def address_from(memory) -> str:
    async with serve_on_remembered_port(memory) as url:
        return url


async def test_the_address_survives_a_restart(tmp_path):
    assert await address_from(tmp_path / "port") == await address_from(tmp_path / "port")


async def test_the_site_steps_aside_while_its_port_is_taken_and_then_returns(tmp_path):
    own = await address_from(tmp_path / "port")
    async with serve(urlsplit(own).port):
        assert await address_from(tmp_path / "port") != own
    assert await address_from(tmp_path / "port") == own


@pytest.mark.parametrize("damage", ["", "port", "70000"])
async def test_a_damaged_memory_is_replaced(tmp_path, damage):
    (tmp_path / "port").write_text(damage)
    assert await address_from(tmp_path / "port") == await address_from(tmp_path / "port")


async def test_a_port_in_use_is_explained():
    async with serve() as url:
        with pytest.raises(AlloyError, match="choose another"):
            async with serve(urlsplit(url).port):
                pass


def test_the_command_serves_the_site_at_the_address_it_prints():
    with subprocess.Popen([ALLOYD, "practice"], stdout=subprocess.PIPE, text=True) as command:
        try:
            connection = HTTPConnection(urlsplit(command.stdout.readline()).netloc)
            connection.request("GET", "/sign-in")
            assert b"Lantern Supply" in connection.getresponse().read()
            connection.close()
        finally:
            command.terminate()
