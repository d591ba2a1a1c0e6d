"""A short summary of each remembered conversation: extracted from it, unless a chat model has written one."""

from collections import Counter

from sqlalchemy import Connection

from docs_assistant.database.core import run
from docs_assistant.memory import scopes, wordindex
from docs_assistant.memory.scopes import Kind, Scope
from docs_assistant.text import words
from docs_assistant.text.strings import one_line

MAX_CHARS = 300
_MESSAGES_READ = 60
_WHERE = "scope = :scope AND session_id = :name"


def number(connection: Connection, scope: Scope, session_id: str) -> int:
    """The conversation's number within its scope, given at first sight."""
    where = {"scope": scope.id, "name": session_id}
    found = run(connection, f"SELECT number FROM assistant_conversations WHERE {_WHERE}", **where).scalar()
    if found is None:
        found, scope.conversations = scope.conversations, scope.conversations + 1
        insert = "INSERT INTO assistant_conversations (scope, session_id, number) VALUES (:scope, :name, :number)"
        run(connection, insert, number=found, **where)
        scopes.save(connection, scope)
    return int(found)


def extract(connection: Connection, scope: Scope, session_id: str, *, even_if_by_model: bool = False) -> None:
    """Keep the user's three sentences that best cover what the conversation dwells on."""
    query = f"""SELECT role, substr(text, 1, 1000) FROM assistant_episodes WHERE {_WHERE}
        ORDER BY key DESC LIMIT {_MESSAGES_READ}"""
    messages = run(connection, query, scope=scope.id, name=session_id).all()[::-1]
    themes = Counter(term for _, text in messages for term in set(words.terms(text)))
    own = [text for role, text in messages if role == "user"] or [text for _, text in messages]
    candidates = {
        one_line(each, MAX_CHARS // 3): set(words.terms(each)) for text in own for each in words.sentences(text)
    }
    chosen: set[str] = set()
    while len(chosen) < min(3, len(candidates)):
        best = max(
            (each for each in candidates if each not in chosen),
            key=lambda each: sum(themes[t] for t in candidates[each]),
        )
        if chosen and not any(themes[term] for term in candidates[best]):
            break
        chosen.add(best)
        themes = Counter({term: count for term, count in themes.items() if term not in candidates[best]})
    summary = " ".join(each for each in candidates if each in chosen)
    store(connection, scope, session_id, summary, by_model=False, force=even_if_by_model)


def store(
    connection: Connection, scope: Scope, session_id: str, summary: str, *, by_model: bool, force: bool = True
) -> None:
    update = f"""UPDATE assistant_conversations SET summary = :summary, by_model = :by_model
        WHERE {_WHERE} AND by_model <= :over RETURNING number"""
    values = {"summary": summary, "by_model": int(by_model), "over": int(force)}
    for changed in run(connection, update, scope=scope.id, name=session_id, **values).scalars().all():
        wordindex.remove(connection, [scope.key(Kind.SUMMARY, changed)])
        wordindex.add(connection, {scope.key(Kind.SUMMARY, changed): summary})


def remove(connection: Connection, scope: Scope, session_id: str) -> None:
    delete = f"DELETE FROM assistant_conversations WHERE {_WHERE} RETURNING number"
    gone = run(connection, delete, scope=scope.id, name=session_id).scalars().all()
    wordindex.remove(connection, [scope.key(Kind.SUMMARY, each) for each in gone])


def of_scope(connection: Connection, scope: Scope) -> dict[str, tuple[str, bool]]:
    """Each session's summary, and whether a chat model wrote it."""
    query = "SELECT session_id, summary, by_model FROM assistant_conversations WHERE scope = :scope ORDER BY number"
    return {name: (summary, bool(by_model)) for name, summary, by_model in run(connection, query, scope=scope.id)}
