"""Run a script against the classroom page in headless Chromium, with no driver to install."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from html import escape, unescape
from pathlib import Path

from stdscrape.explain.classroom import classroom_page
from stdscrape.explain.watch import WatchedBuilder

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --window-size=1400,1000""".split()
if hasattr(os, "geteuid") and os.geteuid() == 0:
    FLAGS.append("--no-sandbox")  # Chromium does not start as root without it

# The page is in a frame, which can be narrower than Chromium's window. --dump-dom waits for
# the load event, and a second frame that is still being written holds that back.
HOST = """<!DOCTYPE html><meta charset="utf-8"><body><script>
const hold = document.body.appendChild(document.createElement("iframe"));
hold.hidden = true;
hold.contentDocument.open();
async function start(view) {{
  const $ = selector => view.document.querySelector(selector);
  const all = selector => [...view.document.querySelectorAll(selector)];
  const press = key => view.dispatchEvent(new view.KeyboardEvent("keydown", {{key}}));
  const answer = await (async () => {{ {script} }})().catch(error => ({{error: error.stack}}));
  document.body.appendChild(document.createElement("output")).textContent = JSON.stringify(answer);
  hold.contentDocument.close();
  view.frameElement.remove();
}}
</script><iframe width="{width}" height="{height}" srcdoc="{page}" onload="start(this.contentWindow)"></iframe>
"""


def in_chromium(markup, script, size=(1280, 800), lines=None):
    """What a script returns. It has the page's window as `view`, and `$`, `all` and `press`."""
    page = classroom_page("page.html", WatchedBuilder(markup), lines)
    with tempfile.TemporaryDirectory() as folder:
        host = Path(folder, "host.html")
        host.write_text(HOST.format(script=script, width=size[0], height=size[1], page=escape(page)), "utf-8")
        command = [CHROMIUM, *FLAGS, f"--user-data-dir={folder}/profile", "--dump-dom", host.as_uri()]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    answer = re.search("<output>(.*)</output>", done.stdout)
    assert answer, done.stderr
    return json.loads(unescape(answer[1]))
