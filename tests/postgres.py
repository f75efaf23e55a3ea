"""A throwaway PostgreSQL on loopback. `python -m tests.postgres COMMAND...` runs a command with TEST_DATABASE_URL set to one."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psycopg


def programs():
    """Debian keeps the server's programs off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Postgres:
    def __init__(self, parent=None):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="quadrel-postgres-", dir=parent)), free_port()
        self.owner = "postgres" if os.getuid() == 0 else None  # It refuses to run as root.
        self.url = f"postgresql://quadrel@127.0.0.1:{self.port}/postgres"

    def _run(self, program, *arguments, check=True):
        command = [programs() / program, "-D", self.folder, *arguments]
        subprocess.run(command, user=self.owner, cwd="/", check=check, stdout=subprocess.DEVNULL)

    def __enter__(self):
        if self.owner:
            shutil.chown(self.folder, self.owner)
        self._run("initdb", "-U", "quadrel", "-A", "trust", "-E", "UTF8", "--locale", "C.UTF-8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run("pg_ctl", "-l", self.folder / "log", "-w", "-s", "-o", options, "start")

    def crash(self):
        """Without a checkpoint, so that the next start has to recover."""
        self._run("pg_ctl", "-m", "immediate", "-s", "stop", check=False)

    def new_database(self, name):
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url.removesuffix("postgres") + name


if __name__ == "__main__":
    with Postgres() as server:
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": server.url}).returncode)
