"""`make lab` in a terminal, and a student notebook in the JupyterLab that it starts."""

import json
import os
import re
import shutil
import sys

import nbformat
import pexpect
import pytest
from playwright.sync_api import expect

from tools.project import ROOT, SITE, page_names

NAME = page_names(numbered_only=True)[0]
# Off-screen cells are otherwise not drawn, and the test could not see their output.
SETTINGS = {"windowingMode": "none"}
OFFLINE = {
    "ServerApp": {"open_browser": False, "allow_root": True, "ip": "127.0.0.1"},
    "LabApp": {
        "open_browser": False,
        "news_url": None,
        "extension_manager": "readonly",
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    },
}


@pytest.fixture
def lab(tmp_path):
    """The terminal, and the address that it prints. The copy has the site that is already built."""
    unwanted = shutil.ignore_patterns(".venv*", ".git", ".*cache", "work", "preview")
    copy = shutil.copytree(ROOT, tmp_path / "copy", ignore=unwanted)
    shutil.rmtree(copy / "notebooks", ignore_errors=True)
    settings = tmp_path / "settings" / "@jupyterlab" / "notebook-extension"
    settings.mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text(json.dumps(SETTINGS))
    (tmp_path / "jupyter_server_config.json").write_text(json.dumps(OFFLINE))
    private_folders = {
        "JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime"),
        "JUPYTER_CONFIG_DIR": str(tmp_path),
        "JUPYTER_DATA_DIR": str(tmp_path / "data"),
        "JUPYTERLAB_SETTINGS_DIR": str(tmp_path / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(tmp_path / "workspaces"),
    }
    make = ["lab", "--assume-old=.venv/installed", f"VENV_PYTHON={sys.executable}"]
    environment = os.environ | private_folders
    with pexpect.spawn("make", make, cwd=copy, env=environment, encoding="utf-8") as terminal:
        terminal.expect(r"http://127\S+token=\w+\s", timeout=600)
        try:
            yield terminal, terminal.after.strip()
        finally:
            if terminal.isalive():
                terminal.sendintr()
                terminal.sendline("y")
                terminal.expect(pexpect.EOF)


@pytest.fixture
def lab_url(lab):
    return re.sub(r"/lab\S*\?", f"/lab/tree/01-{NAME}.ipynb?", lab[1])


def test_it_opens_on_the_welcome_which_leads_on_and_ctrl_c_only_asks(tab, lab):
    terminal, address = lab
    tab.goto(address)
    current = tab.locator(".lm-DockPanel-tabBar .lm-mod-current")
    expect(current).to_contain_text(f"00a-{page_names()[0]}", timeout=90_000)
    terminal.sendintr()
    terminal.expect(r"\(y/\[n\]\)\?")
    terminal.sendline("n")
    terminal.expect("resuming operation")
    tab.locator(".jp-RenderedMarkdown p", has_text="Next:").locator("a").click()
    expect(current).to_contain_text(page_names()[1])
    terminal.sendintr()
    terminal.expect(r"\(y/\[n\]\)\?")
    terminal.sendline("y")
    terminal.expect("Shutdown confirmed")
    assert "Traceback" not in terminal.read()


def test_run_all_succeeds_and_the_prose_is_rendered(tab, lab_url):
    cells = nbformat.read(SITE / "notebooks" / f"{NAME}.ipynb", as_version=4).cells
    code_cells = sum(cell.cell_type == "code" for cell in cells)
    tab.goto(lab_url)
    expect(tab.get_by_text(re.compile(r"\| Idle"))).to_be_visible(timeout=90_000)
    tab.get_by_role("menuitem", name="Run", exact=True).click()
    tab.locator("[data-command='runmenu:run-all']").click()
    last_prompt = tab.locator(".jp-CodeCell .jp-InputPrompt").last
    expect(last_prompt).to_have_text(f"[{code_cells}]:", timeout=180_000)

    assert tab.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts() == []
    assert tab.locator(".jp-OutputArea img").count() > 0
    assert tab.locator(".jp-MarkdownCell mjx-container").count() > 0
    assert tab.locator("mjx-merror").count() == 0
    assert "$" not in "".join(tab.locator(".jp-RenderedMarkdown").all_inner_texts())

    link = tab.locator(".jp-RenderedMarkdown a[href^='#']:not(.jp-InternalAnchorLink)").first
    anchor = link.get_attribute("href").removeprefix("#")
    heading = tab.locator(f'p:has([data-jupyter-id="{anchor}"]) + *')
    last_prompt.scroll_into_view_if_needed()
    expect(heading).not_to_be_in_viewport()
    link.dispatch_event("click")  # a real click would first scroll to the link
    expect(heading).to_be_in_viewport()

    slider = tab.locator(".tb-slider input").first
    slider.click()
    position, selected = int(slider.input_value()), tab.locator(".jp-Cell.jp-mod-active")
    before = selected.get_attribute("data-windowed-list-index")
    for key in ("ArrowRight", "ArrowUp", "ArrowUp", "ArrowDown"):
        tab.keyboard.press(key)
    assert int(slider.input_value()) == position + 2
    assert before is not None and selected.get_attribute("data-windowed-list-index") == before
