"""A campaign's results. Each report is a list of exhibits, which its page, its command and the download all show."""
