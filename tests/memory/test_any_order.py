"""Saying, recalling, forgetting, deleting, exporting, importing and copying, in any order.

After each step, a name that was forgotten is in no row or byte, and every other one is still a fact.
"""

import json
import os
import random
import re
from dataclasses import dataclass, field

import pytest

from tests.support.commands import everything_stored

FORMS = (
    "Our cluster is called {}",
    "My editor is {}",
    "My shell is {}",
    "My team is called {}",
    "Our database is {}",
    "My laptop is called {}",
)
QUESTIONS = (
    "What is our cluster called?",
    "Which editor do I use?",
    "Which shell do I use?",
    "What is my team called?",
    "Which database do we use?",
    "What is my laptop called?",
)
STEPS = 45


@dataclass
class Store:
    """What one database should hold."""

    db: str
    sources: dict = field(default_factory=dict)
    """For each name, the sessions that state it."""
    arrived: set = field(default_factory=set)
    """The names that have been here."""


class World:
    def __init__(self, cli, chance, dbs):
        self.cli, self.chance, self.stores = cli, chance, [Store(db) for db in dbs]
        self.names, self.saved, self.log = {}, None, []

    def run(self, store, *arguments, stdin=None):
        self.log.append((self.stores.index(store), *arguments))
        result = self.cli(*arguments, "--db", store.db, "--json", stdin=stdin)
        assert result.status == 0, (result.err, self.log)
        return result.lines

    def held(self, store):
        return self.chance.choice(sorted(store.sources)) if store.sources else None

    def say(self, store):
        """A subject is used again only once its last name is gone everywhere, so that no fact replaces another."""
        alive = {name for each in self.stores for name in each.sources} | set(self.saved[1] if self.saved else ())
        if free := sorted(set(range(len(FORMS))) - {self.names[name] for name in alive}):
            name = "".join(self.chance.choice("bdgkvz") + self.chance.choice("aiou") for _ in range(4)) + "x"
            self.names[name] = self.chance.choice(free)
            self.state(store, name)

    def repeat(self, store):
        if (name := self.held(store)) and not any(name in each.arrived for each in self.stores if each is not store):
            self.state(store, name)

    def state(self, store, name):
        asking = self.chance.choice(["", ". How do I list releases?"])
        (turn,) = self.run(store, "ask", FORMS[self.names[name]].format(name) + asking)
        store.sources.setdefault(name, set()).add(turn["session_id"])
        store.arrived.add(name)

    def recall(self, store):
        if name := self.held(store):
            self.run(store, "ask", QUESTIONS[self.names[name]])

    def forget_by_id(self, store):
        if name := self.held(store):
            fact = next(each for each in self.run(store, "memory", "list") if name in each["text"])
            self.run(store, "memory", "forget", fact["id"])
            del store.sources[name]

    def forget_matching(self, store):
        if name := self.held(store):
            self.run(store, "memory", "forget", "--matching", name.upper())
            del store.sources[name]

    def forget_in_words(self, store):
        if name := self.held(store):
            (turn,) = self.run(store, "ask", "Forget that " + FORMS[self.names[name]].format(name).lower())
            if turn["state"]["last_reason"] == "forget_unsure":
                self.run(store, "ask", "1")
            del store.sources[name]

    def forget_all(self, store):
        if store is self.stores[0]:  # in the target, it would also bar what has not been copied yet
            self.run(store, "memory", "forget", "--all")
            store.sources.clear()

    def delete(self, store):
        name = self.held(store)
        existing = {each["id"] for each in self.run(store, "sessions", "list")}
        if name and store.sources[name] <= existing:
            session = self.chance.choice(sorted(store.sources[name]))
            self.run(store, "sessions", "delete", session)
            store.sources[name].remove(session)
            if not store.sources[name]:
                del store.sources[name]

    def export(self, store):
        if store is self.stores[0]:
            text = "\n".join(map(json.dumps, self.run(store, "memory", "export")))
            self.saved = text, {name: set(own) for name, own in store.sources.items()}

    def import_(self, store):
        """Which is deliberate, and so brings back what was forgotten."""
        if self.saved and store is self.stores[0]:
            (text, sources), self.saved = self.saved, None
            self.run(store, "memory", "import", "-", stdin=text)
            store.sources |= {name: {"imported"} for name in sources}

    def copy(self, _):
        if len(self.stores) > 1 and os.path.exists(self.stores[0].db):
            source, target = self.stores
            self.run(source, "copy", target.db)
            new = source.sources.keys() - target.arrived
            target.sources |= {name: set(source.sources[name]) for name in new}
            target.arrived |= new

    def check(self):
        for store in self.stores:
            stored = everything_stored(store.db)
            assert {name for name in self.names if name in stored} == store.sources.keys(), self.log
            facts = " ".join(self.cli.facts("--db", store.db))
            assert set(re.findall(r"\w+", facts)) & self.names.keys() == store.sources.keys(), self.log


@pytest.mark.parametrize("seed", range(int(os.environ.get("DOCS_ASSISTANT_TEST_SEEDS", "2"))))
@pytest.mark.parametrize("with_postgres", [False, True])
def test_what_is_forgotten_is_gone_and_nothing_else(cli, tmp_path, request, embeddings, seed, with_postgres):
    dbs = [str(tmp_path / "a.db"), *([request.getfixturevalue("postgres")] if with_postgres else [])]
    chance = random.Random(seed)
    world = World(cli, chance, dbs)
    weights = {"say": 6, "repeat": 3, "recall": 4, "delete": 3, "copy": 4, "export": 1, "import_": 2, "forget_all": 0.5}
    weights |= {"forget_by_id": 1, "forget_matching": 1, "forget_in_words": 1}
    world.say(world.stores[0])
    for step in chance.choices(list(weights), list(weights.values()), k=STEPS):
        before = len(world.log)
        getattr(world, step)(chance.choice(world.stores))
        if len(world.log) > before:
            world.check()
    assert len(world.names) > 3
