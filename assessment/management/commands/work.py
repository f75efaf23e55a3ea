from argparse import Namespace

from assessment import worker
from assessment.management.base import QuadrelCommand


class Command(QuadrelCommand):
    help = "Do the queued background work, and end. `serve` runs this by itself."

    def run(self, given: Namespace) -> None:
        worker.work()
