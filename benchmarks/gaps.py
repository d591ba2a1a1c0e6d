"""How the time of `gaps` grows with the number of unanswered questions, nearly all of them different."""

import asyncio
import random
from dataclasses import replace

from google.adk.events import Event
from google.adk.sessions.schemas.v1 import StorageEvent
from sqlalchemy.orm import Session

from benchmarks.common import EVERYDAY, scratch_home, timed
from docs_assistant import settings
from docs_assistant.agents.resources import Resources
from docs_assistant.agents.sessions import SessionStore
from docs_assistant.inference.weights import networks
from docs_assistant.records import names, stored
from docs_assistant.records.answer import Answer, Gap
from docs_assistant.records.reasons import Reason


def fill(db, count):
    chance, terms = random.Random(0), sorted(networks.everyday_terms())

    def event():
        gap = Gap(question="How do I configure {} for {} {}?".format(*chance.sample(terms, 3)), product="docuctl")
        return Event(
            author=names.DOCS, custom_metadata=stored.as_metadata(Answer(reason=Reason.NO_MATCH, docs_gap=gap))
        )

    def add(connection, session):
        with Session(connection) as rows:
            rows.add_all(StorageEvent.from_event(session, event()) for _ in range(count))
            rows.flush()

    async def run():
        async with Resources(replace(settings.load(), db=db)) as resources:
            session = await SessionStore(resources.memory).create_session(app_name=names.DOCS, user_id="asker")
            await resources.memory.write(add, session)

    asyncio.run(run())


def main():
    with scratch_home() as home:
        for count in (400, 4000, 40_000):
            fill(db := str(home / f"{count}.db"), count)
            seconds, peak = timed([*EVERYDAY, "gaps", "--db", db])
            print(f"{count:6,} questions: {seconds:.1f} s, {peak:.0f} MiB", flush=True)


if __name__ == "__main__":
    main()
