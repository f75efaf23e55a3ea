"""All settings. The environment changes them: see docs/operation.md."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from assessment import home

QUADREL_HOME = home.location()
QUADREL_URL = os.environ.get("QUADREL_URL", "").rstrip("/")

SECRET_KEY = os.environ.get("QUADREL_SECRET_KEY") or home.secret(QUADREL_HOME / "secret-key")
DEBUG = False

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if QUADREL_URL:
    _public = urlsplit(QUADREL_URL)
    if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
        raise ImproperlyConfigured("QUADREL_URL must look like https://quadrel.example.org, without a path.")
    ALLOWED_HOSTS.append(f"[{_public.hostname}]" if ":" in _public.hostname else _public.hostname)
    CSRF_TRUSTED_ORIGINS = [QUADREL_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _public.scheme == "https"
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
# HSTS for subdomains, and its preload list, would bind hosts that are not Quadrel's.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

_database: dict[str, Any]
if _url := os.environ.get("DATABASE_URL"):
    if not _url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL must look like postgresql://user:password@host/database.")
    _database = dict(dj_database_url.parse(_url))
    # Each side notices within a minute that the other is gone: a dead server must not keep a campaign's lock.
    _keepalive = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
    _session = [f"tcp_{name}={value}" for name, value in _keepalive.items()]
    _session += ["synchronous_commit=on", "jit=off"]  # Compiling a report's query takes longer than running it.
    _session.append("random_page_cost=1.1")  # With a spinning disk's 4, each chunk of an import reads whole tables.
    _defaults = {"connect_timeout": 10, "options": " ".join(f"-c {own}" for own in _session), **_keepalive}
    _defaults["prepare_threshold"] = 2  # Django's own cursors never prepare; those of `models.sql` do.
    _database["OPTIONS"] = _defaults | _database.get("OPTIONS", {})
else:
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": QUADREL_HOME / "quadrel.sqlite3",
        "OPTIONS": {
            # A deferred transaction that reads and then writes fails at once when another is writing.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-16000",
        },
    }
# Each of the server's few threads keeps its connection; not for ever, lest its plans outlast the tables' sizes.
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "assessment",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
]
MIDDLEWARE = [
    "assessment.middleware.Availability",
    "django.middleware.gzip.GZipMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "assessment.middleware.protect_pages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
ROOT_URLCONF = "assessment.urls"

# A wheel carries templates and static files inside the package; a checkout has them beside it.
_package = Path(__file__).parent
_assets = _package if (_package / "templates").is_dir() else _package.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "assessment.templatetags.text"],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("de", "Deutsch"), ("fr", "Français"), ("es", "Español")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [_package / "locale"]
TIME_ZONE = "UTC"

SESSION_ENGINE = "assessment.sign_in"
AUTHENTICATION_BACKENDS = ["assessment.sign_in.Accounts"]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "assessment.logs.WithoutSecrets", "fmt": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Requests waiting for a thread are normal, and waitress would warn of each.
    "loggers": {"waitress.queue": {"level": "ERROR"}, "assessment": {"level": "INFO"}},
}
