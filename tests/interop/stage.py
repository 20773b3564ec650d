"""Where one program runs: a temporary folder, and the servers that were started in it."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", ""), "/usr/sbin"])
NOBODY = 65534


class NotInstalled(Exception):
    """A program is not on this machine, so its jobs are skipped."""


class SetupFailed(Exception):
    """A program is there, but could not be loaded or started."""


def need(name):
    """The path of a command, or of a file or folder if the name is absolute."""
    if found := (os.path.exists(name) and name) if os.path.isabs(name) else shutil.which(name, path=PATH):
        return found
    raise NotInstalled(f"{name} is not installed")


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


class Stage:
    """Runs commands in `folder`, which is also their home. Closing it stops their servers."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {"PATH": PATH, "HOME": folder, "TMPDIR": folder, "LANG": "C.UTF-8", "TZ": "UTC"}
        self.user = {}
        self.servers = []

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def give_folder_away(self):
        """Under root, give the folder to nobody, for a server that changes to that user by itself."""
        if os.geteuid() == 0:
            for path in [self.folder, *self.folder.rglob("*")]:
                os.lchown(path, NOBODY, NOBODY)

    def leave_root(self):
        """Under root, give the folder and all later commands to nobody: some servers do not run as root."""
        self.give_folder_away()
        if os.geteuid() == 0:
            self.user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}

    def start(self, words, output):
        return subprocess.Popen(
            [str(word) for word in words],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # so that its workers can be stopped with it
            **self.user,
        )

    def run(self, *words):
        self.servers.append(process := self.start(words, subprocess.PIPE))
        output = process.communicate()[0].decode(errors="replace")
        self.servers.pop()
        if process.returncode:
            raise SetupFailed(f"{words[0]} exited with {process.returncode}:\n{output[-2000:]}")
        return output

    def serve(self, *words, at=None):
        """Start a server, and wait until it listens on the stage's port, or `at` a socket's path."""
        log = self.folder / f"server-{len(self.servers)}.log"
        with log.open("wb") as output:
            self.servers.append(server := self.start(words, output))
        for _ in range(600):
            with socket.socket(socket.AF_UNIX if at else socket.AF_INET) as probe:
                if probe.connect_ex(at or ("127.0.0.1", self.port)) == 0:
                    return
            if server.poll() is not None:
                break
            time.sleep(0.1)
        raise SetupFailed(f"{words[0]} did not start:\n{log.read_text(errors='replace')[-2000:]}")

    def serve_files(self, name):
        self.serve("python", "-m", "http.server", "--bind", "127.0.0.1", "--directory", name, self.port)

    def request(self, path, body=None, headers=()):
        try:
            with build_opener(ProxyHandler({})).open(
                Request(self.url + path, body, dict(headers)), timeout=60
            ) as reply:
                return reply.read()
        except OSError as error:
            raise SetupFailed(f"{self.url}{path}: {error}") from error

    def close(self):
        for server in reversed(self.servers):
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)  # its data is thrown away, so nothing needs saving
            server.wait()
