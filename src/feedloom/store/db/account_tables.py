"""django-allauth's tables, which a site gets when it is first served."""

from django.apps import AppConfig
from django.db import connections

ADDRESSES = "account_emailaddress"


class AccountTables(AppConfig):
    """The app with its migrations but without its models, which would slow every command."""

    name = "allauth.account"

    def import_models(self) -> None:
        self.models = {}


def exist(alias: str = "default") -> bool:
    return ADDRESSES in connections[alias].introspection.table_names()


def confirmed_addresses() -> dict[int, str]:
    """Return the e-mail addresses whose owners have confirmed them, by the person's id."""
    if not exist():
        return {}
    with connections["default"].cursor() as cursor:
        cursor.execute(f"SELECT user_id, email FROM {ADDRESSES} WHERE verified")
        return dict(cursor.fetchall())


def forget_addresses(person_id: int) -> None:
    if exist():
        with connections["default"].cursor() as cursor:
            cursor.execute(f"DELETE FROM {ADDRESSES} WHERE user_id = %s", [person_id])


def mend_blank_addresses() -> None:
    """Write back the address that release 0.1.0 blanked when it was changed with mail off."""
    with connections["default"].cursor() as cursor:
        cursor.execute(
            f"UPDATE store_member SET email = "
            f"(SELECT max(email) FROM {ADDRESSES} WHERE user_id = store_member.id) "
            f"WHERE email = '' AND id IN (SELECT user_id FROM {ADDRESSES})"
        )
