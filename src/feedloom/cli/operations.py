"""migrate."""

import typer

from feedloom.cli.options import SiteOption
from feedloom.cli.terminal import say, short_path
from feedloom.domain.text import counted

app = typer.Typer()


@app.command()
def migrate(site: SiteOption = None) -> None:
    """Upgrade the database. Only PostgreSQL waits for this."""
    from feedloom.services.opening import migrate
    from feedloom.services.sites import locate

    applied, backup = migrate(locate(site))
    say(f"Applied {counted(applied, 'migration')}." if applied else "The database is up to date.")
    if backup:
        say(f"A copy of the old database is in {short_path(backup)}")
