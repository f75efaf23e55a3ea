from argparse import Namespace

from assessment.management.base import ImportCommand
from assessment.models import Campaign
from assessment.workflows.topics import store_topics


class Command(ImportCommand):
    help = "Load topics. Files of one language each merge by id."

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from pooling.formats.topics import read_topics

        self.say(*store_topics(campaign, read_topics(given.files, self.reading(campaign, given))))
