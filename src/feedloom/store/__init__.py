"""The database. Models stay inside this package; records come out."""

from django.apps import apps
from django.conf import settings

from feedloom.config import django_settings

# Models cannot be imported before this. The web sets Django up itself, with more settings.
if not settings.configured:
    settings.configure(**{k: v for k, v in vars(django_settings).items() if k.isupper()})
    # `django.setup()` would load URLs, logging and mail too.
    apps.populate(settings.INSTALLED_APPS)
