"""Start nginx on loopback, or a Python of its own for a job that is timed as a whole process."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from harness import ROOT

NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{ access_log off; keepalive_requests 100000; default_type text/html;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  server {{ listen 127.0.0.1:{port}; root .; location /many/ {{ try_files $uri /leaf =404; }} }} }}"""
PRINT_PEAK = "\nprint(open('/proc/self/status').read().partition('VmHWM:')[2].split()[0])"


def python(*words, root=ROOT):
    environment = {**os.environ, "PYTHONPATH": str(root)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    return subprocess.run(
        [sys.executable, *map(str, words)], env=environment, cwd=root, check=True, capture_output=True
    ).stdout


def peak_of(code, *words):
    return f"{int(python('-c', code + PRINT_PEAK, *words)) / 1000:.0f} MB"


@contextmanager
def nginx():
    with tempfile.TemporaryDirectory() as name, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port, folder = probe.getsockname()[1], Path(name)
        probe.close()
        (folder / "nginx.conf").write_text(NGINX.format(port=port))
        for number in range(2000):  # 18 KB with 60 links each
            items = "".join(
                f'<li class="item"><a href="/{(number * 60 + n) % 2000}">Item {n}</a><p>{"Some words to read. " * 12}</p></li>\n'
                for n in range(60)
            )
            (folder / str(number)).write_text(
                f'<!DOCTYPE html><meta charset="utf-8"><link rel="next" href="/{number + 1}"><h1>Page {number}</h1><ul>{items}</ul>'
            )
        program = shutil.which("nginx") or sys.exit("these jobs need nginx on the PATH")
        with subprocess.Popen(
            [program, "-p", name, "-c", "nginx.conf", "-e", "stderr"], stderr=subprocess.DEVNULL
        ) as server:
            try:
                while not (folder / "nginx.pid").exists():  # it writes this once it is listening
                    if server.poll() is not None:
                        sys.exit("nginx did not start")
                    time.sleep(0.01)
                yield f"http://127.0.0.1:{port}", folder
            finally:
                server.terminate()
