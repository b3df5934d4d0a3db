"""Django's settings. `database.py` points the connection at a site's database.

To write a migration: django-admin makemigrations --settings feedloom.store.django_settings
"""

INSTALLED_APPS = ["feedloom.store"]
AUTH_USER_MODEL = "store.Member"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LOGGING_CONFIG = None
TIME_ZONE = "UTC"
USE_I18N = False
