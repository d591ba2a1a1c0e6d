"""`DatabaseMemoryService`, as any ADK user would use it, on both databases."""

import asyncio
import subprocess
import sys
import time

import pytest
from google.adk.agents import Agent
from google.adk.events import Event
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.runners import Runner
from google.adk.sessions import DatabaseSessionService, Session
from google.adk.tools import load_memory
from google.genai import types
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from docs_assistant import DatabaseMemoryService
from saved_sessions.replay import ReplayModel, calling, saying
from tests.support.commands import ROOT, as_url
from tests.support.secrets import github_token

DAY = 86_400
OWNER = {"app_name": "shop", "user_id": "dana"}
CERTIFICATES = ["How do I renew the certificate?", "Run certbot on the gateway."]
INVOICES = ["Where do invoices go?", "Into the billing bucket."]


def content(text, role="user"):
    return types.Content(role=role, parts=[types.Part(text=text)])


def session(name, texts, days_ago=0, **owner):
    events = [
        Event(
            author="helper" if at % 2 else "user",
            invocation_id=f"{name}-{at // 2}",
            timestamp=time.time() - days_ago * DAY + at / 1e6,
            content=content(text, "model" if at % 2 else "user"),
        )
        for at, text in enumerate(texts)
    ]
    return Session(id=name, events=events, **OWNER | owner)


async def found(service, query, **owner):
    return [each.content.parts[0].text for each in (await service.search_memory(query=query, **OWNER | owner)).memories]


@pytest.fixture
def url(db):
    return as_url(db)


@pytest.mark.parametrize("model", [None, "off"])
async def test_memory_outlives_the_service_and_is_scoped(url, model):
    added = session("a", CERTIFICATES)
    async with DatabaseMemoryService(db_url=url, embeddings=model) as service:
        for each in (added, session("b", INVOICES), added):
            await service.add_session_to_memory(each)
    async with DatabaseMemoryService(db_url=url, embeddings=model) as service:
        entries = (await service.search_memory(query="renewing certificates", **OWNER)).memories
        assert {each.custom_metadata["event_id"]: each.content for each in entries} == {
            each.id: each.content for each in added.events
        }
        assert await found(service, "renewing certificates", user_id="lee") == []
        assert await found(service, "renewing certificates", app_name="other") == []
        assert await found(service, "a recipe for lasagne") == []


async def test_meaning_is_searched_also_for_what_was_saved_without_embeddings(url, embeddings):
    async with DatabaseMemoryService(url, embeddings="off") as service:
        await service.add_session_to_memory(session("a", ["My laptop's storage is completely full."]))
        assert await found(service, "out of disk space") == []
    async with DatabaseMemoryService(url) as service:
        await service.add_session_to_memory(session("b", INVOICES))
        assert await found(service, "out of disk space") == ["My laptop's storage is completely full."]


async def test_without_pgvector_it_falls_back_and_says_so(postgres_without_pgvector, embeddings, caplog):
    async with DatabaseMemoryService(postgres_without_pgvector) as service:
        await service.add_session_to_memory(session("a", ["The storage is completely full."]))
        assert await found(service, "out of disk space") == ["The storage is completely full."]
    assert "no pgvector" in caplog.text


async def test_time_narrows_a_search(url):
    async with DatabaseMemoryService(url) as service:
        for days in (0, 1, 7, 90):
            await service.add_session_to_memory(session(f"s{days}", [f"The deploy number{days} went out."], days))
        assert await found(service, "which deploy went out last week") == ["The deploy number7 went out."]
        assert await found(service, "what did we talk about yesterday?") == ["The deploy number1 went out."]


async def test_at_most_ten_entries_come_back_best_first(url):
    async with DatabaseMemoryService(url) as service:
        for number in range(15):
            await service.add_session_to_memory(
                session(f"s{number}", [f"The gateway {'rebooted' if number == 4 else 'idled'}."])
            )
        texts = await found(service, "gateway rebooted")
        assert (len(texts), texts[0]) == (10, "The gateway rebooted.")


async def test_a_question_never_retrieves_itself(url):
    async with DatabaseMemoryService(url) as service:
        await service.add_session_to_memory(session("a", CERTIFICATES))
        assert await found(service, CERTIFICATES[0]) == [CERTIFICATES[1]]


async def test_direct_writes_deltas_and_deleting(url):
    async with DatabaseMemoryService(url) as service:
        entry = MemoryEntry(content=content(f"The gateway takes {github_token()}"), custom_metadata={"team": "core"})
        await service.add_memory(memories=[entry], **OWNER)
        (stored,) = (await service.search_memory(query="gateway", **OWNER)).memories
        assert stored.content.parts[0].text == "The gateway takes [masked GitHub token]"
        assert stored.custom_metadata["team"] == "core"

        added = session("a", INVOICES)
        await service.add_events_to_memory(events=added.events, session_id="a", **OWNER)
        for query in ("gateway", "invoices"):
            await service.delete_memory(
                memory_id=(await service.search_memory(query=query, **OWNER)).memories[0].id, **OWNER
            )
        await service.add_session_to_memory(added)
        assert await found(service, "gateway") == await found(service, "invoices billing") == []


async def test_a_forgotten_fact_comes_back_only_if_the_user_says_it_again(url):
    stated, echoed = session("a", ["Our cluster is called bluebird."]), session("b", ["Hello", "You use bluebird."])
    async with DatabaseMemoryService(url) as service:
        await service.add_memory(
            memories=[MemoryEntry(id="x", content=content("Our cluster is called bluebird"))], **OWNER
        )
        await service.delete_memory(memory_id="x", **OWNER)
        for each in (stated, echoed, session("c", ["Hello", "Bluebird, as I recall."])):
            await service.add_session_to_memory(each)
        assert await found(service, "bluebird") == []
        await service.add_session_to_memory(session("d", ["We still like bluebird."]))
        assert await found(service, "bluebird") == ["We still like bluebird."]


async def test_it_serves_a_plain_runner_and_does_not_remember_what_it_recalled(url):
    async with DatabaseMemoryService(url) as service, DatabaseSessionService(url) as sessions:
        await service.add_session_to_memory(session("a", CERTIFICATES))
        model = ReplayModel(responses=[calling("load_memory", query="certificate"), saying("It was certbot.")])
        agent = Agent(name="helper", model=model, tools=[load_memory])
        runner = Runner(app_name="shop", agent=agent, session_service=sessions, memory_service=service)
        new = await sessions.create_session(**OWNER)
        async for _ in runner.run_async(user_id="dana", session_id=new.id, new_message=content("Remind me?")):
            pass
        assert "certbot" in model.requests[-1].contents[-1].model_dump_json()
        await service.add_session_to_memory(await sessions.get_session(session_id=new.id, **OWNER))
        assert "It was certbot." not in await found(service, "certbot")


async def test_writers_at_the_same_moment_lose_nothing(url):
    services = [DatabaseMemoryService(url) for _ in range(3)]
    await asyncio.gather(
        *(services[n % 3].add_session_to_memory(session(f"s{n}", [f"Gateway {n} is up."])) for n in range(9))
    )
    assert len(await found(services[0], "gateway")) == 9
    await asyncio.gather(*(service.close() for service in services))


def test_rounds_of_writers_and_readers_in_several_processes_all_go_right():
    command = [sys.executable, "-m", "benchmarks.concurrency", "--processes", "2", "--rounds", "15"]
    assert subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout.startswith("30 of 30")


def test_a_program_that_never_closes_the_service_still_exits():
    program = """import asyncio, docs_assistant
service = docs_assistant.DatabaseMemoryService("a.db", embeddings="off")
print(asyncio.run(service.search_memory(app_name="a", user_id="b", query="c")).memories)"""
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120, check=True).stdout == b"[]\n"
    )


async def test_an_in_memory_database_works_too():
    async with DatabaseMemoryService("sqlite+aiosqlite:///:memory:") as service:
        await service.add_session_to_memory(session("a", INVOICES))
        assert INVOICES[1] in await found(service, "billing")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.text(st.characters() | st.sampled_from("\0\udc80'\"\\:*&|!()%_")))
def test_any_text_can_be_stored_and_searched(url, text):
    async def store_and_search():
        async with DatabaseMemoryService(url, embeddings="off") as service:
            await service.add_session_to_memory(session("a", [f"Anchor {text}"]))
            assert len(await found(service, text)) <= 10
            assert await found(service, "anchor")

    asyncio.run(store_and_search())
