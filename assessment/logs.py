"""Log lines that are safe to pass on."""

import logging
import re


class WithoutSecrets(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Django logs the path of a refused request, and an invitation's path is its key.
        return re.sub(r"/join/[\w-]+", "/join/...", super().format(record))
