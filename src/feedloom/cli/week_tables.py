"""The ledger, for a terminal, a chat and a spreadsheet."""

import csv
import io
from collections.abc import Sequence
from datetime import date

from feedloom.domain.ledger import Ledger
from feedloom.domain.text import counted
from feedloom.domain.weeks import last_day

_MARKS = {"posted": "#", "due": "o", "missed": "x", "unknown": "?", "excused": "-"}


def week_row(ledger: Ledger, week: date) -> dict[str, object]:
    return {
        "name": ledger.member.name,
        "state": ledger.state(week),
        "posts": len(ledger.stories(week)),
        "streak": ledger.streak(week),
    }


def as_table(ledgers: Sequence[Ledger], weeks: Sequence[date]) -> str:
    from rich.cells import cell_len, set_cell_size

    last = weeks[-1]
    room = max(cell_len(ledger.member.name) for ledger in ledgers)
    lines = [f"{weeks[0]} to {last_day(last)}"]
    for ledger in ledgers:
        if len(weeks) > 1:
            told = "".join(
                _MARKS[ledger.state(w)] if w >= ledger.first_week else " " for w in weeks
            )
        else:
            told = f"{ledger.state(last):<8} {counted(len(ledger.stories(last)), 'post'):<8}"
        lines.append(
            f"{set_cell_size(ledger.member.name, room)}  {told}  streak {ledger.streak(last)}"
        )
    if len(weeks) > 1:
        lines.append("  ".join(f"{mark} {state}" for state, mark in _MARKS.items()))
    return "\n".join(lines)


def as_markdown(ledgers: Sequence[Ledger], week: date, name_missed: bool) -> str:
    from feedloom.publish.markdown.converter import escape

    lines = [f"**Week of {week} to {last_day(week)}**", ""]
    for state in _MARKS if name_missed else ("posted",):
        # A zero-width space keeps a name such as @everyone from ringing a whole chat.
        names = [
            escape(one.member.name).replace("@", "@\u200b")
            for one in ledgers
            if one.state(week) == state
        ]
        if names or state == "posted":
            who = ", ".join(names) or "nobody"
            lines.append(f"- {state.title()} ({len(names)} of {len(ledgers)}): {who}")
    return "\n".join(lines)


def as_csv(ledgers: Sequence[Ledger], weeks: Sequence[date]) -> str:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(["start", "end", "name", "state", "posts", "streak"])
    for week in weeks:
        for ledger in (ledger for ledger in ledgers if ledger.first_week <= week):
            row = week_row(ledger, week)
            if ledger.member.name[0] in "=+-@":  # A spreadsheet would run such a name as a formula.
                row["name"] = f"'{ledger.member.name}"
            table.writerow([week, last_day(week), *row.values()])
    return text.getvalue().removesuffix("\n")
