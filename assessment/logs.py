"""Log lines that are safe to pass on."""

import logging
import re


class WithoutSecrets(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        if record.name.startswith("django.security."):
            record.exc_info = record.exc_text = None  # A refused request is no fault of the code.
        # Django logs the path of a refused request, and an invitation's path is its key.
        return re.sub(r"/join/[\w-]+", "/join/...", super().format(record))
