"""Start the browser that is already on this computer."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Error, sync_playwright

from tools.project import BookError


@contextmanager
def chromium() -> Iterator[Browser]:
    on_path = shutil.which("chromium") or shutil.which("chromium-browser")
    program = os.environ.get("CHROMIUM") or on_path
    with sync_playwright() as playwright:
        try:
            # Failing those, Playwright knows where each system installs Google Chrome.
            browser = playwright.chromium.launch(
                executable_path=program, channel=None if program else "chrome"
            )
        except Error as error:
            raise BookError(
                "Install Chromium or Google Chrome, or set CHROMIUM to the path of either, "
                f"or of Edge.\n{error.message}"
            ) from error
        yield browser
        browser.close()
