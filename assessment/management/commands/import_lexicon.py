from assessment.management.base import ImportCommand


class Command(ImportCommand):
    help = "Load lexicons: quad-lexicon lines, term tables, SKOS or multilingual MeSH."
    has_topics = False
