"""Quadrel's settings in a throwaway home. TEST_DATABASE_URL selects PostgreSQL."""

import atexit
import os
import shutil
import tempfile

_home = tempfile.mkdtemp(prefix="quadrel-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
os.environ["QUADREL_HOME"] = _home
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
for _name in ("QUADREL_URL", "QUADREL_SECRET_KEY"):
    os.environ.pop(_name, None)

from assessment.settings import *  # noqa: E402, F403
from assessment.settings import DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # The file that a server with this home opens, so that tests can look behind a real one.
    DATABASES["default"]["TEST"] = {"NAME": str(DATABASES["default"]["NAME"])}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
