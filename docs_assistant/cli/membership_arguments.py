"""The commands of a PostgreSQL database's owner."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from docs_assistant.cli.arguments import Adder


def team(add: Adder) -> None:
    add("init", "membership.init", "Make each role its own user, and keep members' data apart.", "", "db json")
    for name, summary in (
        ("add", "Let an existing login role use the database."),
        ("remove", "Take a member's access away. Their data stays."),
    ):
        command = add(name, f"membership.{name}", summary, "dana", "db json")
        command.add_argument("role", metavar="ROLE", help="as the server spells it, without SQL's quotes")
    add("list", "membership.list_members", "List the owner and the members.", "", "db json")
