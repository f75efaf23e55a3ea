from assessment.management.reporting import ReportCommand


class Command(ReportCommand):
    help = "Compare the runs' result sets, without judgments."
    report = "comparison"
