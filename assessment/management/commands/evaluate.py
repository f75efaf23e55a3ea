from assessment.management.reporting import ReportCommand


class Command(ReportCommand):
    help = "Score the runs, by condition, query language and topic."
    report = "effectiveness"
