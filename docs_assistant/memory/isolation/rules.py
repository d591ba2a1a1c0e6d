"""What a member may do with each table. One that has no rule here is closed to members, and a test fails."""

from dataclasses import replace

from docs_assistant.database import adk
from docs_assistant.database.row_security import ME, READ_AND_WRITE, Routine, Rule, private, read_only
from docs_assistant.memory.schema import FORMAT_TABLE, NO_SCOPE, PGVECTOR_TABLE, SCOPED_TABLES, SCOPES_TABLE
from docs_assistant.memory.scopes import ID_SHIFT

# An array is read once for a statement, and an index can be searched for it.
_MY_SCOPES = f"ARRAY(SELECT id FROM {SCOPES_TABLE} WHERE user_id = {ME})"
_IN_MY_SCOPE = f"scope = ANY ({_MY_SCOPES})"
_IS_MINE_OR_NOBODYS = f"author IN ({ME}, '')"


def _digest(*parts: str, length: int) -> str:
    """In SQL, what `text.strings.digest` gives."""
    joined = " || decode('00', 'hex') || ".join(f"convert_to({part}, 'UTF8')" for part in parts)
    return f"left(encode(sha256({joined}), 'hex'), {length})"


def _keyed_by(column: str) -> Rule:
    return private(f"{column} >> {ID_SHIFT} = ANY ({_MY_SCOPES})")


def _signed(**policies: str) -> Rule:
    return Rule(READ_AND_WRITE, {"SELECT": "USING (true)", "INSERT": f"WITH CHECK (author = {ME})", **policies})


_MY_DELETION_MARK = _digest("'deletions'", ME, length=15)

RULES: dict[str, Rule] = {
    **adk.sharing.RULES,
    FORMAT_TABLE: read_only(),
    # Only the sequence gives an id, and it never goes back. So nobody can take one that is, was or will be another's.
    SCOPES_TABLE: private(
        f"user_id = {ME}",
        "SELECT, DELETE, INSERT (app, user_id), UPDATE (episodes, conversations, notes, embedded, model, cleared_at)",
    ),
    **dict.fromkeys(SCOPED_TABLES, private(_IN_MY_SCOPE)),
    "assistant_episodes": Rule(
        READ_AND_WRITE, {"ALL": f"USING ({_IN_MY_SCOPE}) WITH CHECK ({_IN_MY_SCOPE} AND key >> {ID_SHIFT} = scope)"}
    ),
    "assistant_forgotten": private(
        f"scope = ANY ({_MY_SCOPES} || {NO_SCOPE}) AND (scope <> {NO_SCOPE} OR digest = {_MY_DELETION_MARK})"
    ),
    "assistant_words": _keyed_by("rowid"),
    PGVECTOR_TABLE: _keyed_by("key"),
    "assistant_answers": replace(
        _signed(UPDATE=f"USING (true) WITH CHECK ({_IS_MINE_OR_NOBODYS})", DELETE="USING (true)"),
        trigger="assistant_check_answer",
    ),
    "assistant_shared_notes": _signed(UPDATE=f"USING ({_IS_MINE_OR_NOBODYS})", DELETE=f"USING ({_IS_MINE_OR_NOBODYS})"),
}


def routines(schema: str) -> list[Routine]:
    """`schema` is quoted."""
    check_answer = f"""BEGIN
        IF row_security_active(TG_RELID) AND OLD.author NOT IN ({ME}, '') AND NEW.author <> {ME} THEN
            RAISE insufficient_privilege USING MESSAGE = 'another''s answer can be changed only by signing it';
        END IF;
        RETURN NEW;
    END"""
    entry = _digest("'copied'", "app", "whose", "kind", "id", length=24)
    enter_copied = f"""BEGIN
        IF whose NOT IN ({ME}, '') THEN RAISE insufficient_privilege; END IF;
        RETURN QUERY INSERT INTO {schema}.assistant_forgotten SELECT {NO_SCOPE}, 0, {entry}, 0 FROM unnest(ids) id
            ON CONFLICT DO NOTHING RETURNING digest;
    END"""
    return [
        *adk.sharing.routines(schema),
        Routine("assistant_check_answer", "", "trigger", check_answer),
        Routine(
            "assistant_enter_copied",
            "app text, whose text, kind text, ids text[]",
            "SETOF text",
            enter_copied,
            as_owner=True,
        ),
    ]
