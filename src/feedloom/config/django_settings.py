"""Django's settings for the store. `store.database` points the connection at a site's database."""

INSTALLED_APPS = ["feedloom.store", "feedloom.store.account_tables.AccountTables"]
AUTH_USER_MODEL = "store.Member"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LOGGING_CONFIG = None
TIME_ZONE = "UTC"
USE_I18N = False
