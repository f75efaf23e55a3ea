"""A real Solr on loopback, from its Maven artifacts; and a stand-in before it that can misbehave."""

import shutil
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import requests

from tests.live import wait_until

HERE = Path(__file__).parent
CLASSPATH = HERE.parents[1] / ".cache" / "solr-classpath"
CORES = {
    "stemmed": "",
    "unstemmed": "".join(f"type.{code}=plain\n" for code in ("en", "de", "fr", "es")),
    "pubpsych": "key=ID\n",
}


def classpath():
    if not CLASSPATH.exists() or not all(Path(jar).exists() for jar in CLASSPATH.read_text().split(":")):
        CLASSPATH.parent.mkdir(exist_ok=True)
        resolve = ["dependency:build-classpath", f"-Dmdep.outputFile={CLASSPATH}"]
        subprocess.run(["mvn", "--quiet", "--batch-mode", "--file", HERE / "pom.xml", *resolve], check=True)
    return CLASSPATH.read_text()


@contextmanager
def real_solr(home, cloud=False):
    """Yields the base address. It has the CORES, or as a cloud the collection `cloud`."""
    for name, properties in {} if cloud else CORES.items():
        shutil.copytree(HERE / "conf", home / name / "conf")
        (home / name / "core.properties").write_text(properties)
    (home / "solr.xml").write_text("<solr/>")
    log = home / "log"
    command = ["java", "-Xmx700m", "-XX:TieredStopAtLevel=1", "-cp", classpath(), HERE / "StartSolr.java", home]
    with log.open("w") as out:
        process = subprocess.Popen(
            [*command, *[HERE / "conf"] * cloud], stdin=subprocess.PIPE, stdout=out, stderr=out, cwd=home
        )
    try:
        wait_until(lambda: "READY" in log.read_text() or process.poll() is not None, seconds=120)
        assert process.poll() is None, log.read_text()
        yield log.read_text().split("READY ")[1].split()[0]
    finally:
        process.kill()
        process.wait()


def fill(core, documents):
    """Makes `documents` the core's whole content."""
    for body in ({"delete": {"query": "*:*"}}, list(documents)):
        requests.post(f"{core}/update?commit=true", json=body, timeout=120).raise_for_status()
    return core


class StandIn(ThreadingHTTPServer):
    """Passes requests on to a real core. `fault(handler, number, body)` may answer instead, and then returns True."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, core, fault=None, delay=0):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.core, self.fault, self.delay, self.seen = core, fault, delay, []
        self.url = f"http://127.0.0.1:{self.server_port}/solr/core"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Relay(BaseHTTPRequestHandler):
    def do_GET(self):
        server, started = self.server, time.monotonic()
        server.seen.append(self)
        number = server.seen.index(self) + 1
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        address = server.core + self.path.removeprefix("/solr/core")
        headers = {"Content-Type": self.headers.get("Content-Type")}
        reply = requests.request(self.command, address, data=sent, headers=headers, timeout=60)
        time.sleep(max(0, server.delay - (time.monotonic() - started)))
        if not (server.fault and server.fault(self, number, reply.content)):
            self.answer(reply.content, reply.status_code)

    do_POST = do_GET

    def answer(self, body, status=200, **headers):
        with suppress(OSError):  # The client may have given up.
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
        return True

    def log_message(self, *_):
        pass
