from assessment.management.reporting import ReportCommand


class Command(ReportCommand):
    help = "Show translated queries beside the human ones: coverage, BLEU, chrF, and the loss in retrieval."
    report = "translation"
