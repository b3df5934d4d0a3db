"""Records decisions. Each takes its full effect in the same transaction, or none."""

from collections.abc import Iterable

from feedloom.config.site import Site
from feedloom.domain.decisions import Decision
from feedloom.services.reporting import Reporter
from feedloom.services.site.reconcile import catch_up
from feedloom.store import enforcement
from feedloom.store.db.transactions import writing


def decide(site: Site, made: Iterable[Decision]) -> None:
    """Record new decisions, and bring the tables into step with them."""
    with writing():
        enforcement.decide(made)
        catch_up(site, Reporter())


def learn(site: Site, heard: Iterable[Decision]) -> list[Decision]:
    """Record what was decided elsewhere, and return the decisions that were new here."""
    with writing():
        news = enforcement.learn(heard)
        catch_up(site, Reporter())
    return news
