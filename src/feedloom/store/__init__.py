"""The database. Models stay inside this package; records come out."""

import django
from django.conf import settings

from feedloom.store import django_settings

# Models cannot be imported before this. Under django-admin, Django is already setting itself up.
if not settings.configured:
    settings.configure(**{k: v for k, v in vars(django_settings).items() if k.isupper()})
    django.setup()
