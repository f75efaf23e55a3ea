from assessment.management.reporting import ReportCommand


class Command(ReportCommand):
    help = "Test whether the conditions really differ."
    report = "significance"
