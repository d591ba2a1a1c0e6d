"""The journal's results, as Markdown for people."""

from datetime import datetime

from docs_assistant.agents.journal import note_tools, tools
from docs_assistant.agents.toolbox import Result, Toolbox
from docs_assistant.text.strings import counted, one_line
from docs_assistant.wording.bylines import byline


def _summary(result: Result) -> str:
    if not result["operations"]:
        return "Nothing is logged in this session. `-c` continues the last one."
    lines = [
        f"- **{datetime.fromisoformat(each['at']):%Y-%m-%d %H:%M %z}** {one_line(each['operation'], 300)}"
        + (": " + each["details"].replace("\n", "\n  ") if each["details"] else "")
        for each in result["operations"]
    ]
    return "\n".join([f"# Hand-over: {counted(result['count'], 'operation')}", "", *lines])


def _heading(note: Result) -> str:
    title = f"**{one_line(note['title'])}**" + "".join(f" #{tag}" for tag in note["tags"])
    if note["shared"]:
        return f"{title} ({byline(note['id'])} on {note['at'][:10]})"
    return f"`{note['id']}` {title} ({note['at'][:10]})"


def _saved_note(result: Result) -> str:
    if result["shared"]:
        return f"Shared note `{result['id']}` with the team: {result['title']}\n\n{note_tools.READERS}"
    return f"Saved note `{result['id']}`: {result['title']}"


def _deleted_note(result: Result) -> str:
    if result["shared"]:
        return (
            f"Deleted note `{result['deleted']}` for the whole team, also from your memory and stored sessions. "
            "It stays in other people's sessions that showed it."
        )
    return f"Deleted note `{result['deleted']}`, also from memory and stored sessions."


def _listed_notes(result: Result) -> str:
    lines = [f"- {_heading(note)}: {one_line(note['content'], 100)}" for note in result["notes"]]
    if result["count"] > len(lines):
        lines += [
            "",
            f"These are the newest {len(lines)} of {result['count']:,}. "
            "Narrow them with --tag, --shared yes or no, or search_notes.",
        ]
    return "\n".join(lines) or "No notes."


def _found_notes(result: Result) -> str:
    return "\n\n".join(f"{_heading(note)}\n\n{note['content']}" for note in result["notes"]) or "No note matches."


TOOLBOX = Toolbox(
    {
        tools.log_operation: lambda result: f"Logged as operation {result['count']} of this session.",
        tools.get_session_summary: _summary,
        note_tools.save_note: _saved_note,
        note_tools.share_note: _saved_note,
        note_tools.list_notes: _listed_notes,
        note_tools.search_notes: _found_notes,
        note_tools.delete_note: _deleted_note,
        tools.set_preference: lambda result: f"Set {result['key']} to {result['value']}.",
        tools.get_preferences: lambda result: (
            "\n".join(f"- {key}: {value}" for key, value in result["preferences"].items()) or "No preferences."
        ),
        tools.add_team_bookmark: lambda result: f"Shared {result['bookmark']['name']} with the team.",
        tools.list_team_bookmarks: lambda result: (
            "\n".join(f"- {each['name']}: {each['url']}" for each in result["bookmarks"]) or "No bookmarks."
        ),
    },
    reading_only=frozenset(
        {"get_session_summary", "list_notes", "search_notes", "get_preferences", "list_team_bookmarks"}
    ),
)
