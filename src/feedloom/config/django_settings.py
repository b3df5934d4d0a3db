"""Django's settings for the store. `store.db.connection` points them at a site's database."""

INSTALLED_APPS = ["feedloom.store", "feedloom.store.db.account_tables.AccountTables"]
AUTH_USER_MODEL = "store.Member"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LOGGING_CONFIG = None
TIME_ZONE = "UTC"
USE_I18N = False
