"""Refreshing in the background, and what is left when that fails or is killed."""

import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from docs_assistant.library.sources import git_command
from tests.support.commands import ROOT, Processes, eventually, finish
from tests.support.sources import catalog, copy_of, files_in, grow_old, html, is_being_refreshed, page, pages_of


def keep_fresh():
    catalog().keep_fresh(catalog().sets())


@pytest.fixture
def acme(cli, repository):
    cli.json("docs", "add", "Acme", repository.commit({"docs/a.md": page("One")}).url)
    return repository


@pytest.fixture
def started(monkeypatch):
    """The background processes that would have been started, each with its last argument."""
    calls = []
    monkeypatch.setattr("docs_assistant.library.sets.catalog.start_detached", lambda *given: calls.append(given[-1]))
    return calls


@pytest.fixture
def held_page(cli, server):
    """A site that has been added, and has since gained a page that answers only when it is released."""
    reached, released = threading.Event(), threading.Event()

    def slow(_):
        reached.set()
        released.wait()
        return html("Slow")

    server.routes = {"/": html("Start")}
    cli.json("docs", "add", "Acme", server.url)
    server.routes = {"/": html("Changed", "slow"), "/slow": slow}
    yield reached, released
    released.set()


def test_a_day_old_set_is_refreshed_in_the_background(acme):
    acme.commit({"docs/b.md": page("Two")})
    grow_old("Acme")
    keep_fresh()
    eventually(lambda: pages_of("Acme") == ["a.md", "b.md"])


def test_a_deleted_cache_is_fetched_and_indexed_again(acme, home):
    shutil.rmtree(home / "cache")
    assert copy_of("Acme").snapshots == ()
    keep_fresh()
    eventually(lambda: list(home.glob("cache/sets/acme/index*.db")))
    assert pages_of("Acme") == ["a.md"]


def test_a_deleted_snapshot_is_fetched_again(acme):
    shutil.rmtree(copy_of("Acme").snapshots[0].folder)
    assert files_in(catalog().fetch(catalog().named("Acme")).snapshots[0].folder) == ["a.md"]


def test_many_questions_start_one_process_and_only_when_it_is_due(acme, started):
    grow_old("Acme", 80_000)
    keep_fresh()
    assert started == []
    grow_old("Acme", 7_000)
    with ThreadPoolExecutor(8) as pool:
        assert len(list(pool.map(lambda _: keep_fresh(), range(40)))) == 40
    assert started == ["acme"]


def test_each_failure_doubles_the_wait(cli, acme, started):
    before = copy_of("Acme").snapshots
    shutil.rmtree(acme.folder)
    grow_old("Acme")
    assert [cli("docs", "update").status for _ in range(2)] == [2, 2]
    assert (copy_of("Acme").snapshots, "could not fetch" in copy_of("Acme").trouble) == (before, True)
    for expected in ([], ["acme"]):
        grow_old("Acme", 20 * 60)
        keep_fresh()
        assert started == expected


def test_a_long_retry_after_holds_back_the_next_refresh(cli, server, started):
    server.routes = {"/": html("Start")}
    cli.json("docs", "add", "Acme", server.url)
    server.routes = {"/": (429, {"Retry-After": "7200"}, "")}
    grow_old("Acme")
    cli("docs", "update").refused(1)
    for expected in ([], ["acme"]):
        grow_old("Acme", 4_000)
        keep_fresh()
        assert started == expected


def test_a_killed_refresh_leaves_the_last_good_copy(cli, held_page, home):
    (reached, released), before = held_page, copy_of("Acme")
    process = Processes().start("docs", "update")
    eventually(reached.is_set)
    process.kill()
    finish(process)
    assert (copy_of("Acme"), pages_of("Acme")) == (before, ["index.html"])
    released.set()
    assert cli.json("docs", "update")[0]["pages"] == 2
    assert list(home.glob("cache/sets/acme/snapshots/draft-*")) == []


def test_nothing_waits_for_a_refresh_and_a_removed_set_stays_removed(cli, held_page, home):
    reached, released = held_page
    grow_old("Acme")
    keep_fresh()
    eventually(reached.is_set)
    assert is_being_refreshed("Acme")
    assert "1 day ago" in cli("docs", "list").out
    cli.json("docs", "remove", "Acme")
    released.set()
    eventually(lambda: not (home / "cache" / "sets" / "acme").exists())
    assert catalog().sets() == []


def test_an_old_snapshot_stays_for_a_day_after_the_switch(cli, acme):
    old = copy_of("Acme").snapshots[0].folder
    grow_old("Acme", 30 * 86_400)
    acme.commit({"docs/b.md": page("Two")})
    for _ in range(2):
        cli.json("docs", "update")
    assert files_in(old) == ["a.md"]
    grow_old("Acme")
    cli.json("docs", "update")
    assert (old.exists(), pages_of("Acme")) == (False, ["a.md", "b.md"])


def test_git_is_stopped_when_it_takes_too_long(cli, server, monkeypatch):
    released = threading.Event()
    server.routes = {"/acme.git/info/refs": lambda _: released.wait() and ""}
    monkeypatch.setattr(git_command, "TIMEOUT_SECONDS", 0.2)
    assert "git took over" in cli("docs", "add", "Acme", f"{server.url}/acme.git").refused(1)
    released.set()


def test_the_background_asks_for_no_password(cli, repository, server, write, tmp_path):
    server.repositories = repository.commit({"docs/a.md": page("One")}).folder.parent
    cli.json("docs", "add", "Acme", f"{server.url}/acme.git")
    prompt = write({"prompt": f"#!/bin/sh\ntouch {tmp_path}/asked\n"}) / "prompt"
    prompt.chmod(0o700)
    os.environ["GIT_ASKPASS"], server.login = str(prompt), "dana:secret"
    grow_old("Acme")
    keep_fresh()
    assert "credential helper" in eventually(lambda: copy_of("Acme").trouble)
    assert not (tmp_path / "asked").exists()


def test_what_a_question_calls_loads_nothing_heavy(acme):
    program = """
import os, sys
from docs_assistant.folders import Folders
from docs_assistant.library.sets.catalog import Catalog
catalog = Catalog(Folders.of(os.environ))
catalog.keep_fresh(catalog.sets())
print(len(catalog.copy_of(catalog.sets()[0]).snapshots), {"httpx", "chardet", "numpy", "protego"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "1 set()\n"
