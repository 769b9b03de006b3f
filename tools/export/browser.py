"""Start the browser that is already on this computer."""

import os
import shutil

from playwright.sync_api import Browser, Error, Playwright

from tools.project import BookError


def chromium(playwright: Playwright) -> Browser:
    path = os.getenv("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    try:
        # Failing those, Playwright knows where each system installs Google Chrome.
        return playwright.chromium.launch(executable_path=path, channel=None if path else "chrome")
    except Error as error:
        advice = "Install Chromium or Google Chrome, or set CHROMIUM to such a browser's path."
        raise BookError(f"{advice}\n{error.message}") from error
