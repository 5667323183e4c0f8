import subprocess
import sys

HEAVY = {"PIL", "apprise", "apscheduler", "babel", "jinja2", "openai", "openpyxl", "playwright"}
HEAVY |= {"mcp", "rapidfuzz"}
CODE = """
import sys, alloyd.daemon, alloyd.web.routes
from alloyd.practice.site import Shop, Site
alloyd.web.routes.all_routes(), Site(Shop()).application()
print(*sys.modules)
"""


def test_a_daemon_imports_no_heavy_library_until_it_is_needed():
    done = subprocess.run([sys.executable, "-c", CODE], capture_output=True, check=True, text=True)
    loaded = set(done.stdout.split())
    assert "alloyd.services.schedules.service" in loaded
    assert loaded & HEAVY == set()
