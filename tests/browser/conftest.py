"""Real Chromium, and JupyterLab on a loopback port. SVM_COURSE_BROWSER names the browser if PATH does not."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.courses import environment

expect.set_options(timeout=90_000)


@pytest.fixture
def page():
    names = [os.environ.get("SVM_COURSE_BROWSER", "chromium"), "google-chrome", "chromium-browser"]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=program, args=quiet)
        context = browser.new_context(viewport={"width": 1300, "height": 1000})
        context.set_default_timeout(90_000)
        page = context.new_page()
        page.outside = []

        def refuse(route):
            page.outside.append(route.request.url)
            route.abort()

        context.route(lambda url: url.startswith("http") and not url.startswith("http://127.0.0.1:"), refuse)
        yield page
        browser.close()


@pytest.fixture
def serve(tmp_path):
    """Starts a command that runs JupyterLab, and gives its address. `prefix` goes before each option."""
    started = []

    def serve(*command, cwd, prefix=""):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        options = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            f"--port={port}",
            "--IdentityProvider.token=t",
        ]
        options += ["--LabApp.news_url=", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
        options += ["--LabApp.extension_manager=readonly"]
        folders = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
        arguments = [*dict.fromkeys([*command, *(prefix + option for option in options)])]
        started.append(process := subprocess.Popen(arguments, cwd=cwd, env=environment(**folders)))
        while process.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return f"http://127.0.0.1:{port}"
            time.sleep(0.2)
        pytest.fail("JupyterLab did not start")

    yield serve
    for process in started:
        with suppress(psutil.Error):
            for member in [*psutil.Process(process.pid).children(recursive=True), process]:
                with suppress(psutil.Error):
                    member.kill()
        process.wait()
