"""Many processes on one database. They are forked from the warm server, so that they really start together."""

from itertools import groupby

from tests.support.commands import finish, sql


def together(shell, commands):
    return [finish(process).lines[0] for process in [shell.start(*command, "--json") for command in commands]]


def test_all_may_start_on_a_new_database(db, warm):
    assert len({line["session_id"] for line in together(warm, [("ask", "How do I list releases?")] * 8)}) == 8


def test_turns_on_one_session_wait_and_never_interleave(db, warm):
    session = warm.ask("I run 2.x")["session_id"]
    together(warm, [("ask", f"How do I roll back to r{n}?", "--session", session) for n in range(8)])
    turns = [turn for turn, _ in groupby(sql(db, "SELECT invocation_id FROM events ORDER BY timestamp"))]
    assert len(turns) == len(set(turns)) == 9


def test_eight_writers_of_notes_bookmarks_and_scores_lose_none(db, warm):
    for tool in (
        lambda n: ("journal", "save_note", "--title", n, "--content", "x"),
        lambda n: ("journal", "add_team_bookmark", "--name", n, "--url", "https://example.com", "--user", f"u{n}"),
        lambda n: ("journal", "set_preference", "--key", n, "--value", "x"),
        lambda n: ("tutor", "record_topic_completion", "--topic", n, "--quiz-score", "80"),
    ):
        together(warm, [tool(str(n)) for n in range(8)])
    assert len({note["id"] for note in warm.tool("journal", "list_notes").result["notes"]}) == 8
    assert warm.tool("journal", "list_team_bookmarks").result["count"] == 8
    assert len(warm.tool("journal", "get_preferences").result["preferences"]) == 8
    progress = warm.tool("tutor", "get_user_progress").result
    assert len(progress["topics_covered"]) == len(progress["quiz_scores"]) == 8
