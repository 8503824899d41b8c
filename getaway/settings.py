"""Settings. The environment variables that change them are listed in docs/deployment.md."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy
from tzlocal import get_localzone_name

from getaway import __version__, data_folder
from league.common import sqlite


def _url(name: str, *schemes: str) -> str:
    url = os.environ.get(name, "").strip()
    if url and url.partition("://")[0] not in schemes:
        raise ImproperlyConfigured(f"{name} must start with {schemes[0]}://, or be unset.")
    return url


_env = environ.Env()
DATA_FOLDER = data_folder.path()
DATABASE_URL = _url("DATABASE_URL", "postgresql", "postgres")
REDIS_URL = _url("REDIS_URL", "redis", "rediss")
# The address that shared links carry. Unset, they carry the one that the page was opened at.
SITE_URL = _url("GETAWAY_URL", "http", "https").rstrip("/")
# The proxies that may say who the visitor is: addresses, networks or host names, or * for any.
PROXY = os.environ.get("GETAWAY_PROXY", "").strip()
# Internal. `serve --lan` sets it for its child processes when there is no GETAWAY_URL.
IS_AT_HOME = bool(os.environ.get("GETAWAY_IS_AT_HOME"))
# Internal. `serve` sets it for its child processes: the loopback port that the tunnel leads to.
TUNNEL_PORT = _env.int("GETAWAY_TUNNEL_PORT", default=0)
# The resolver that is asked whether the tunnel's address is public yet, by DNS over HTTPS in JSON.
PUBLIC_DNS_URL = _url("GETAWAY_DNS_URL", "https", "http") or "https://dns.google/resolve"
# The name that is announced on the home network, without ".local", or "off".
LOCAL_NAME = os.environ.get("GETAWAY_LOCAL_NAME", "").strip().lower() or "getaway"
KEEPS_AWAKE = _env.bool("GETAWAY_KEEP_AWAKE", default=True)
# Whether only a league's people may start games and ask the coach. None means: on the internet.
PLAY_IS_FOR_LEAGUES = (
    _env.bool("GETAWAY_PLAY_LEAGUES_ONLY") if os.environ.get("GETAWAY_PLAY_LEAGUES_ONLY") else None
)
# How long a silent worker or clock is trusted, before its work is given to another.
LEASE_SECONDS = _env.int("GETAWAY_LEASE_SECONDS", default=15)
if LEASE_SECONDS < 2:
    raise ImproperlyConfigured("GETAWAY_LEASE_SECONDS must be 2 or more.")
IS_HTTPS = SITE_URL.startswith("https:")

DEBUG = _env.bool("GETAWAY_DEBUG", default=False)
# Lazy, so that commands with no use for a data folder do not make one.
SECRET_KEY = os.environ.get("GETAWAY_SECRET_KEY") or lazy(data_folder.secret_key, str)()
# At home, phones may know this machine by any address or name.
ALLOWED_HOSTS = ["*"] if IS_AT_HOME else [".localhost", "127.0.0.1", "[::1]"]
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if IS_HTTPS:
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # These two checks ask for HSTS on every name below the site's, and in browsers' built-in
    # lists. Those names may be other sites, and that choice is for whoever owns the domain.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Addresses here can be secrets, so no other site may be told one.
SECURE_REFERRER_POLICY = "same-origin"

INSTALLED_APPS = [
    "getaway",
    "games",
    "league",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

MIDDLEWARE = [
    "getaway.static_middleware.StaticFilesMiddleware",
    "getaway.compression.middleware.CompressionMiddleware",
    "getaway.middleware.SecurityHeadersMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "getaway.language.middleware",
    "league.common.local_times.reader.middleware",
    "getaway.middleware.LimitsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "getaway.middleware.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "league.accounts.access.entrants.EntrantMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "league.accounts.access.browsers.middleware",
    "league.common.middleware.RefusalMiddleware",
]

ROOT_URLCONF = "getaway.urls"

_PACKAGE = Path(__file__).resolve().parent
# A wheel has the templates, docs and examples inside this package, and a checkout beside it.
BASE_DIR = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "league.common.page_files",
                "league.common.template_tags",
                "league.common.local_times.template_tags",
            ],
            "libraries": {
                "coach": "games.coach.template_tags",
                "joining": "league.joining.template_tags",
                "rooms": "games.rooms.template_tags",
                "sharing": "league.sharing.template_tags",
                "standings": "league.standings.template_tags",
                "stories": "league.stories.template_tags",
            },
            "context_processors": [
                "django.template.context_processors.request",
                "getaway.language.context",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "league.common.forms.rendering.Renderer"

STATIC_URL = "static/"
STORAGES = {"staticfiles": {"BACKEND": "league.common.static_files.Storage"}}

DATABASES: dict[str, dict[str, Any]]
if DATABASE_URL:
    DATABASES = {"default": environ.Env.db_url_config(DATABASE_URL, "getaway.database.postgresql")}
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 3,
        # A connection that the network has lost fails within seconds, rather than hours.
        "tcp_user_timeout": 15_000,
        "keepalives_idle": 10,
        "keepalives_interval": 2,
    } | DATABASES["default"].get("OPTIONS", {})
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_FOLDER / "getaway.sqlite3",
            "OPTIONS": {
                "factory": sqlite.Connection,
                # Without secure_delete, a name that was removed would stay in later backups.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
                "PRAGMA fullfsync=ON; PRAGMA cache_size=-50000; PRAGMA secure_delete=ON",
                # A transaction that reads first and writes later would fail instead of waiting.
                "transaction_mode": "IMMEDIATE",
                # A write must outwait the largest import, also on a slow machine.
                "timeout": 300,
            },
        }
    }
# On PostgreSQL, recording a result takes 50% longer on a new connection.
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "league.Account"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
# Browsers share cookies between ports, so the usual names would clash with other local sites.
SESSION_COOKIE_NAME = "getaway_session"
CSRF_COOKIE_NAME = "getaway_csrf"
SESSION_COOKIE_AGE = 365 * 24 * 60 * 60
# Seating the largest night by hand sends two fields a player.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2500

LANGUAGE_CODE = "en-gb"
# Each is named in its own script. docs/languages.md says how to add one.
LANGUAGES = [
    (LANGUAGE_CODE, "English"),
    ("pa", "ਪੰਜਾਬੀ"),
    ("ur", "اردو"),
    ("hi", "हिन्दी"),
    ("ur-latn", "Roman Urdu"),
]
LOCALE_PATHS = [_PACKAGE / "locale"]
FORMAT_MODULE_PATH = "getaway.locale"
LANGUAGE_COOKIE_NAME, LANGUAGE_COOKIE_SAMESITE = "getaway_language", "Lax"
LANGUAGE_COOKIE_AGE = 400 * 24 * 3600
# This machine's, for the command line and as the first guess for a new league.
TIME_ZONE = (get_localzone_name() or "UTC").replace("Etc/UTC", "UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "getaway.logs.RedactingFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR", "handlers": []}},
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "league.accounts.authentication.Bearer",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_PARSER_CLASSES": ["league.common.api.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["league.common.api.lists.StrictFilters"],
    "DEFAULT_PAGINATION_CLASS": "league.common.api.lists.Pages",
    "DEFAULT_SCHEMA_CLASS": "league.common.api.schema.AutoSchema",
    "EXCEPTION_HANDLER": "league.common.api.errors.handle",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Getaway League",
    "DESCRIPTION": "Nights, standings and bots. [Make a token](/tokens/), or go [home](/).",
    "VERSION": __version__,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "getaway.api_examples.add_to",
    ],
    "ENUM_NAME_OVERRIDES": {
        "BotKind": "games.models.Bot.Kind",
        "CompetitionStatus": "games.models.Competition.Status",
        "ContestFormat": "games.models.Contest.Format",
        "NightFormat": "league.models.Night.Format",
        "NightStatus": "league.models.Night.Status",
        "ReportStatus": "league.models.Report.Status",
        "TournamentStatus": "games.models.Tournament.Status",
        "WishKind": "league.models.Wish.Kind",
    },
}

CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# On macOS, a worker's processes are not forked, and each takes seconds to load the engine.
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 60
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# A page must not hang on a broker that is down. The clock makes up for a lost message.
CELERY_TASK_PUBLISH_RETRY = False
# Messages only wake a worker, so it may prefetch any number. With a limit, late acknowledgements
# on the embedded queue would starve it, and one lost in a Redis restart would stall it for good.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_timeout": 1,
        "socket_connect_timeout": 1,
        "max_retries": 0,
    }
else:
    CELERY_BROKER_URL = "localhost"
    CELERY_BROKER_TRANSPORT = "getaway.embedded_queue:Transport"
