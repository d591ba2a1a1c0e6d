"""What is done early, late or only once for speed gives the same results."""

import asyncio
import threading

from sqlalchemy import event

from docs_assistant.database.core import Database, run
from docs_assistant.inference.network import Network
from docs_assistant.memory import clock
from docs_assistant.text.masking import mask
from tests.support.commands import sql


def waiting_for_vectors(db):
    return sql(db, "SELECT episodes - embedded FROM assistant_scopes")[0][0]


def test_a_reply_gets_its_vector_at_the_next_turn_or_search(cli, db, embeddings):
    for question in ("How do I list releases?", "What does E102 mean?"):
        cli.ask(question)
        assert waiting_for_vectors(db) == 1
    assert any("docuctl unlock" in each["text"] for each in cli.json("memory", "search", "locked environment"))
    assert waiting_for_vectors(db) == 0


def test_an_anticipated_text_is_embedded_once(embeddings, monkeypatch):
    infer, texts, has_begun, may_end = Network._infer, [], threading.Event(), threading.Event()

    def slowly(self, text):
        texts.append(text)
        has_begun.set()
        may_end.wait()
        return infer(self, text)

    monkeypatch.setattr(Network, "_infer", slowly)
    embeddings.anticipate(queries=["a text that no other test embeds", "too long to keep " * 50])
    assert has_begun.wait(60)
    threading.Timer(0.1, may_end.set).start()
    assert len(embeddings.encoder().embed_query("a text that no other test embeds")) == embeddings.encoder().dimensions
    assert texts == ["a text that no other test embeds"]


async def test_a_statement_is_compiled_once_and_runs_on_each_file_with_its_own_values():
    found, compiled = [], []
    for name in ("first", "second"):
        database = Database(f"{name}.db")
        event.listen(
            database.engine.sync_engine, "before_cursor_execute", lambda *given: compiled.append(given[4].compiled)
        )
        await database.write(run, "CREATE TABLE names (name)")
        await database.write(run, "INSERT INTO names VALUES (:name)", name=name)
        found += await database.read(lambda connection: run(connection, "SELECT name FROM names").scalars().all())
        await database.close()
    assert found == ["first", "second"]
    assert compiled[-1] is compiled[len(compiled) // 2 - 1] is not None


async def test_a_followed_clock_moves_on_is_each_users_own_and_is_read_again_soon():
    readings = iter([100.0, 200.0, 300.0])

    async def read(user):
        return next(readings)

    follower = clock.Follower(read, seconds=3600)
    assert await follower.estimate("dana") == 100
    await asyncio.sleep(0.01)
    assert await follower.estimate("dana") > 100.005
    assert await follower.estimate("lee") == 200
    follower = clock.Follower(lambda user: asyncio.sleep(0, 7.0), seconds=0)
    assert [await follower.estimate("dana") for _ in range(2)] == [7, 7]


def test_a_secret_that_the_docs_vouched_for_once_is_masked_where_they_do_not():
    text = "export DB_PASSWORD=hunter2hunter2"
    assert mask(text, lambda setting: True) == text
    assert "hunter2" not in mask(text)
