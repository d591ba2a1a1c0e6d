"""Clients whose clocks are wrong."""

import time
from contextlib import contextmanager

import pytest
from google.adk.events import Event
from google.adk.platform import time as adks_time
from google.genai import types

from docs_assistant import DatabaseMemoryService
from tests.support.commands import sql


@contextmanager
def clock_off_by(seconds):
    true_time = time.time
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(time, "time", lambda: true_time() + seconds)
        adks_time.set_time_provider(time.time)
        yield
    adks_time.reset_time_provider()


@pytest.fixture(params=["first fast", "second slow"])
def clocks(request):
    """Of a client, and of one that comes after it."""
    first, second = (600, 0) if request.param == "first fast" else (0, -600)
    return lambda: clock_off_by(first), lambda: clock_off_by(second)


def test_what_came_later_is_later(cli, db, clocks):
    with clocks[0]():
        cli.ask("I work in marketing")
        cli("memory", "add", "My editor is vim")
    with clocks[1]():
        latest = cli.ask("I work in finance now")["session_id"]
        cli("memory", "add", "My editor is helix now")
        assert cli.ask("How do I read logs?", "-c")["session_id"] == latest
    assert cli.facts() == ["I work in finance now", "My editor is helix now"]


@pytest.mark.parametrize("how", [["--all"], ["--matching", "zsh"]])
def test_what_is_said_after_forgetting_is_remembered(cli, db, clocks, how):
    cli.ask("My shell is zsh")
    with clocks[0]():
        cli("memory", "forget", *how)
    with clocks[1]():
        cli.ask("My shell is zsh")
    assert cli.facts() == ["My shell is zsh"]


async def test_events_that_another_session_service_stamped_are_put_in_order(db, clocks):
    owner = {"app_name": "shop", "user_id": "dana"}
    async with DatabaseMemoryService(db) as memory:
        for clock, said in zip(clocks, ("I work in marketing", "I work in finance now"), strict=True):
            with clock():
                event = Event(author="user", content=types.UserContent(said))
                await memory.add_events_to_memory(events=[event], session_id=said, **owner)
        found = (await memory.search_memory(query="Where do I work?", **owner)).memories
    assert [each.content.parts[0].text for each in found] == ["I work in finance now"]


def test_a_time_far_ahead_neither_reorders_a_session_nor_stops_memory(cli, db):
    session = cli.ask("How do I list releases?")["session_id"]
    for table, column in (("sessions", "update_time"), ("events", "timestamp")):
        later = (
            f"{column} + interval '1 year'" if "://" in db else f"(substr({column}, 1, 4) + 1) || substr({column}, 5)"
        )
        sql(db, f"UPDATE {table} SET {column} = {later}")
    sql(db, "UPDATE assistant_scopes SET cleared_at = 30000000000")
    cli.ask("How do I read logs?", "-c")
    asked = [each["text"] for each in cli.json("sessions", "show", session) if each["author"] == "user"]
    assert asked == ["How do I list releases?", "How do I read logs?"]
    cli.ask("My shell is zsh")
    assert cli.facts() == ["My shell is zsh"]
