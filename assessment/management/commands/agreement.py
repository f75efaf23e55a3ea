from assessment.management.reporting import ReportCommand


class Command(ReportCommand):
    help = "Show how far the assessors agree: kappa, pi and alpha."
    report = "agreement"
