"""The commands week, members, excuse and address."""

from datetime import date, datetime
from typing import Annotated

import typer

from feedloom.cli.options import JsonOption, SiteOption, checked_date
from feedloom.cli.sites import to_look, to_write
from feedloom.cli.terminal import complain, emit, print_json, say
from feedloom.domain.errors import UsageError
from feedloom.domain.weeks import WEEK, last_day, weeks_between

app = typer.Typer()

_NO_MEMBERS = "There are no members yet. Name one with `feedloom add URL --member NAME`."


@app.command()
def week(
    day: Annotated[
        str | None,
        typer.Argument(
            metavar="[DATE]",
            help="Any day of the week, or `last` for the week before this one. Default: today.",
        ),
    ] = None,
    weeks: Annotated[
        int, typer.Option(min=1, max=520, help="A grid of so many weeks, up to that one.")
    ] = 1,
    as_markdown: Annotated[bool, typer.Option("--markdown", help="To paste into chat.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="A row for each member and week.")] = False,
    as_json: JsonOption = False,
    site: SiteOption = None,
) -> None:
    """Show who wrote in a week."""
    from feedloom.cli import week_tables
    from feedloom.services.community.ledger import ledgers, posts_of_week

    if as_json + as_csv + as_markdown > 1 or (weeks > 1 and (as_json or as_markdown)):
        raise UsageError("give one of --json, --csv and --markdown; only --csv goes with --weeks")
    with to_look(site) as opened:
        settings, everyone = opened.settings, ledgers(opened)
        last = settings.calendar.week_of_day(_day(day, datetime.now(settings.zone).date()))
        posts = posts_of_week(everyone, last) if as_markdown else {}
    joined = [ledger for ledger in everyone if ledger.first_week <= last]
    span = list(weeks_between(last - (weeks - 1) * WEEK, last))
    if as_json:
        members = [week_tables.week_row(ledger, last) for ledger in joined]
        print_json({"start": str(last), "end": str(last_day(last)), "members": members})
    elif as_csv:
        emit(week_tables.as_csv(joined, span))
    elif not joined:
        complain("Nobody had joined by then." if everyone else _NO_MEMBERS)
    elif as_markdown:
        emit(week_tables.as_markdown(joined, last, posts, settings))
    else:
        emit(week_tables.as_table(joined, span))


def _day(typed: str | None, today: date) -> date:
    if not typed:
        return today
    return today - WEEK if typed.strip().lower() == "last" else checked_date(typed)


@app.command()
def members(as_json: JsonOption = False, site: SiteOption = None) -> None:
    """List the members, the active ones first."""
    from feedloom.services.community.ledger import ledgers
    from feedloom.services.sources.lookup import list_sources

    with to_look(site) as opened:
        everyone = sorted(ledgers(opened), key=lambda ledger: not ledger.active)
        sources = [health.source for health in list_sources(opened) if health.source.listed]
    sources.sort(key=lambda source: (source.name.casefold(), source.shown_url))
    rows = [
        {
            "name": one.member.name,
            "slug": one.member.slug,
            "joined": str(one.member.joined),
            "active": one.active,
            "streak": one.streak(one.this_week),
            "blogs": [source.shown_url for source in sources if source.member == one.member.name],
        }
        for one in everyone
    ]
    if as_json:
        print_json(rows)
    elif not rows:
        complain(_NO_MEMBERS)
    for one in () if as_json else everyone:
        blogs = [source.name for source in sources if source.member == one.member.name]
        standing = "active" if one.active else "not active"
        writes = ", ".join(blogs) or "no blog"
        say(f"{one.member.name}: {standing}, joined {one.member.joined}; {writes}")


@app.command()
def excuse(
    name: Annotated[str, typer.Argument(metavar="MEMBER")],
    first: Annotated[
        str | None,
        typer.Argument(
            metavar="[FROM]", help="A day of the first week, or `last`. Default: today."
        ),
    ] = None,
    last: Annotated[
        str | None, typer.Argument(metavar="[TO]", help="A day of the last week. Default: FROM.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take the excuse back.")] = False,
    site: SiteOption = None,
) -> None:
    """Excuse a member for a range of weeks."""
    from feedloom.services.community import excuses
    from feedloom.services.community.ledger import find_member

    with to_write(site) as opened:
        start = _day(first, datetime.now(opened.settings.zone).date())
        who, end = find_member(opened, name), checked_date(last) if last else start
        if undo:
            spans = excuses.take_back(opened, who, start, end)
        else:
            spans = [excuses.excuse(opened, who, start, end)]
    for span in spans:
        say(
            f"{who.name} is {'no longer ' * undo}excused from {span.first_week} to {span.last_day}."
        )


@app.command()
def address(
    name: Annotated[str, typer.Argument(metavar="MEMBER")],
    email: Annotated[
        str | None, typer.Argument(metavar="[EMAIL]", help="Default: show the present one.")
    ] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Erase the address.")] = False,
    resubscribe: Annotated[
        bool, typer.Option("--resubscribe", help="They unsubscribed, and now ask for reminders.")
    ] = False,
    site: SiteOption = None,
) -> None:
    """Give a member who has no account an e-mail address for reminders."""
    from feedloom.services.community.ledger import find_member
    from feedloom.services.notify import reminder_addresses

    if (changes := (email is not None) + forget + resubscribe) > 1:
        raise UsageError("give one of an address, --forget and --resubscribe")
    with (to_write if changes else to_look)(site) as opened:
        who = find_member(opened, name)
        if forget:
            reminder_addresses.forget_address(who)
        elif resubscribe:
            reminder_addresses.resubscribe(opened, who)
        elif email is not None:
            reminder_addresses.give_address(opened, who, email.strip())
        who = find_member(opened, name)
    if who.email:
        say(f"{who.name} has an account, and looks after their own reminders.")
    elif not who.reminder_address:
        say(f"{who.name} has no address for reminders.")
    else:
        unsubscribed = "" if who.reminders else " They have unsubscribed, so they get none."
        say(f"{who.name}'s address for reminders is {who.reminder_address}.{unsubscribed}")
