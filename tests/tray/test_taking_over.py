"""A person at a virtual desktop is told that a run needs them, signs in, and hands back."""

from support.daemon import ALLOYD
from support.office import PASSWORD, Office, begin, waiting

from .desktop import running, until, virtual_desktop


def test_the_user_signs_in_in_the_window_and_the_run_goes_on(stopped_daemon, tmp_path):
    daemon, site = stopped_daemon, Office()
    with virtual_desktop(tmp_path) as desktop:
        daemon.env |= desktop.env
        daemon.start()
        try:
            site.teach(daemon, tmp_path / "profile")
            site.locked = True
            with running(ALLOYD, "tray", env=daemon.env):
                stopped = daemon.json("run", "File", "--yes")
                assert stopped["status"] == "needs_you"
                end = begin(daemon, "resume", stopped["id"], "--visible")
                run = waiting(daemon)
                assert run["question"]["kind"] == "sign_in"
                desktop.await_notification("“File” needs you")

                desktop.xdotool("mousemove", "700", "450", "click", "1", "key", "Tab", "Tab")
                desktop.xdotool("type", PASSWORD)
                desktop.xdotool("key", "Return")
                until(lambda: site.posts, "the sign-in")
                until(lambda: desktop.xdotool("search", "--name", "/in"), "its answer")
                daemon.call("answer", run["id"], "--yes")
                assert end()["status"] == "succeeded"
                assert site.posts[1:] == [{"city": "Tokyo"}, {"tag": "calls"}]
                assert not desktop.xdotool("search", "--onlyvisible", "--class", "chromium")
        finally:
            daemon.stop()
            site.close()
