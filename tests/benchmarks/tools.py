"""Quadrel and Potato behind the same few verbs. Each runs by its own start command, on loopback."""

import json
import re
import socket
import subprocess
from urllib.parse import urlencode

from tests.benchmarks.data import LANGUAGES
from tests.benchmarks.measuring import peer_environment
from tests.live import PASSWORD, ScriptedAssessor, Site, Visitor, join, wait_until
from tests.postgres import free_port


class Quadrel:
    name = "Quadrel"
    keys = "012"
    on_show = "document.querySelector('.card:not([hidden]) article')?.dataset.record"

    def __init__(self, folder):
        self.site = site = Site(folder / "quadrel")
        site.run("create_campaign", "bench", "--languages", ",".join(LANGUAGES))
        for kind, name in [("topics", "topics.csv"), ("records", "records.jsonl"), ("pool", "pool.csv")]:
            site.run(f"import_{kind}", "bench", folder / name)
        self.process = site.start().process

    def assessor(self, name):
        return ScriptedAssessor(self.site.invite("bench", name, ",".join(LANGUAGES)))

    def sign_up(self, page, name):
        join(page, self.site.invite("bench", name, ",".join(LANGUAGES)))

    def stored(self):
        return len(self.site.run("export", "judgments", "bench").stdout.splitlines()) - 1

    def stop(self):
        self.site.kill()


class Potato:
    name = "Potato"
    keys = "123"
    on_show = "document.getElementById('instance_id')?.value"

    @staticmethod
    def install():
        return peer_environment("potato", "potato-annotation==2.12.1") / "potato"

    def __init__(self, folder):
        self.folder = folder
        scheme = {"annotation_type": "radio", "name": "grade", "description": "Relevance"}
        config = {
            "annotation_task_name": "bench",
            "task_dir": ".",
            "output_annotation_dir": "potato-output",
            "data_files": ["potato.jsonl"],
            "item_properties": {"id_key": "id", "text_key": "text"},
            "user_config": {"allow_all_users": True},
            "assignment_strategy": "fixed_order",
            "num_annotators_per_item": 1,
            "max_annotations_per_user": -1,
            "review_mode": {"enabled": True, "auto_advance": True, "delay_ms": 0},
            "annotation_schemes": [scheme | {"labels": ["g0", "g1", "g2"], "sequential_key_binding": True}],
        }
        (folder / "config.yaml").write_text(json.dumps(config))
        self.port = free_port()
        command = [self.install(), "start", "config.yaml", "--host", "127.0.0.1", "-p", str(self.port)]
        with (folder / "potato.log").open("w") as log:
            self.process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        wait_until(self._listening, seconds=600)

    def _listening(self):
        assert self.process.poll() is None, (self.folder / "potato.log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def assessor(self, name):
        return PotatoAnnotator(self.port, name)

    def sign_up(self, page, name):
        url = f"http://127.0.0.1:{self.port}"
        page.request.post(f"{url}/register", form={"action": "signup", "email": name, "pass": PASSWORD})
        page.goto(f"{url}/annotate")

    def stored(self):
        states = (json.loads(path.read_text()) for path in self.folder.glob("potato-output/*/user_state.json"))
        return sum(bool(labels) for state in states for labels in state["instance_id_to_label_to_value"].values())

    def stop(self):
        self.process.kill()
        self.process.wait()


class PotatoAnnotator(Visitor):
    def __init__(self, port, name):
        super().__init__(port)
        self.request("/register", urlencode({"action": "signup", "email": name, "pass": PASSWORD}))
        self._load()

    def _load(self):
        field = re.search(r'<input[^>]*id="instance_id"[^>]*>', self.request("/annotate").text)[0]
        self.instance = re.search(r'value="(.+?)"', field)[1]

    def grade(self, grade):
        graded, as_json = self.instance, {"Content-Type": "application/json"}
        labels = {"instance_id": graded, "annotations": {f"grade:g{grade}": f"g{grade}"}, "span_annotations": []}
        self.request("/updateinstance", json.dumps(labels), as_json)
        onward = {"action": "next_instance", "instance_id": graded}
        self.request("/annotate", json.dumps(onward), as_json | {"X-Potato-Navigation": "1"})
        self._load()
        return graded
