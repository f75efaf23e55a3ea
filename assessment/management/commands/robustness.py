from assessment.management.reporting import ReportCommand


class Command(ReportCommand):
    help = "Show whether the ranking holds under other assessors, and outside the pool."
    report = "robustness"
