"""Use of all three apps that leaves every kind of stored thing behind, and the commands that show it again."""

from tests.support.providers import MODELS, Step

PAGES = {
    "docs-assistant.toml": 'product = "acme"\nversions = ["1.x", "2.x"]\n',
    "start.md": "# Starting\n\nStart the server with `acme serve`.\n\nIn 1.x, start the server with `acme up`.\n",
    "logs.md": "# Logs\n\nRead the logs with `acme logs --follow`.\n\n## Retention\n\nLogs are kept for 30 days.\n",
    "cache.md": "# Cache\n\nClear the cache with `acme wipe --all`.\n\n## Retention\n\nEntries are kept for 2 hours.\n",
}
GEMINI = ("--model", MODELS["gemini"])


def live(shell, provider):
    """Returns the ids of the sessions that tests go back to, by name."""
    sessions = {
        "answered": shell.ask("I run 1.x. How do I start the server?"),
        "waiting": shell.ask("How do I start the server?", "--user", "lee"),
        "logs": shell.ask("How do I read the logs?"),
        "stated": shell.ask("My editor is helix and I work in marketing."),
    }
    for message in ("I work in finance now", "Our cluster is called bluebird", "Forget my cluster name"):
        shell.ask(message)
    sessions["fact recalled"] = shell.ask("Which editor do I use?")
    sessions["answer recalled"] = shell.ask("What did you tell me about the logs?")
    sessions["gap"] = shell.ask("Is there a Terraform provider?")
    shell.ask("Does it run on Solaris?", "--no-remember")
    shell.ask("why?", stdin="the cache is full\n")
    provider.script = [Step(call="read_page", args={"page": "cache.md"}), Step("Run `acme wipe --all` (cache.md:3).")]
    sessions["chat model"] = shell.ask("How do I clear the cache?", *GEMINI)
    provider.script = [Step("They wanted to start the server.")]
    shell.json("sessions", "summarize", sessions["answered"]["session_id"], *GEMINI)
    shell.json("memory", "add", "Zoë’s region is 日本")

    sessions["shift"] = shell.tool("journal", "log_operation", "--operation", "Restarted the worker")
    shell.tool("journal", "save_note", "--title", "Failover", "--content", "Drain first", "--tags", "db", "-c")
    shell.tool("journal", "set_preference", "--key", "tone", "--value", "calm", "-c")
    shell.tool("journal", "add_team_bookmark", "--name", "Status", "--url", "https://status.example.com", "-c")

    shell.tool(
        "journal", "save_note", "--title", "Pager", "--content", "It is in the top drawer", "--shared", "--user", "kim"
    )
    shell.json("answers", "add", "Who approves a release?", "--text", "The duty manager.", "--user", "kim")

    shell.tool("tutor", "set_user_preferences", "--language", "English", "--difficulty-level", "advanced")
    shell.tool("tutor", "start_learning_session", "--topic", "logs", "-c")
    shell.tool("tutor", "record_topic_completion", "--topic", "logs", "--quiz-score", 80, "-c")
    shell.tool("tutor", "set_learning_goals", "--goals", "clear the cache", "-c")
    sessions["quiz"] = shell.tool("tutor", "make_quiz", "--topic", "clear the cache", "-c")
    return {name: turn["session_id"] for name, turn in sessions.items()}


def views(shell):
    """Each command that only looks, with its lines."""
    commands = [["gaps"], ["answers", "list"]]
    for user in ("dana", "lee"):
        looks = [["sessions", "list"], ["state", "show"], ["memory", "list", "--history"], ["memory", "export"]]
        looks += [["sessions", "show", each["id"]] for each in shell.json("sessions", "list", "--user", user)]
        commands += [[*look, "--user", user] for look in looks]
    return {" ".join(command): shell.json(*command) for command in commands}
