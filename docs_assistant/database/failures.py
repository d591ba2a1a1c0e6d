"""What a database driver's exception means to the user."""

import re

from sqlalchemy.exc import DBAPIError

from docs_assistant.database.location import Location
from docs_assistant.errors import AssistantError, InputError
from docs_assistant.text.masking import mask
from docs_assistant.text.strings import one_line


def explain(error: BaseException, location: Location) -> AssistantError:
    cause = error.orig if isinstance(error, DBAPIError) and error.orig else error  # without the SQL and its values
    detail = str(cause).rpartition(">: ")[2] or type(cause).__name__
    if password := location.url.password:
        detail = detail.replace(password, "***")
    detail = mask(one_line(detail, 160)).rstrip(".")
    if location.is_postgres and isinstance(cause, FileNotFoundError) and location.url.host:
        return InputError(f"A certificate or key file for {location} is missing. Check the URL's ssl… parameters.")
    if location.is_postgres:
        return _postgres(str(getattr(cause, "sqlstate", None) or "08"), detail, location)
    name = str(getattr(cause, "sqlite_errorname", ""))
    if name == "SQLITE_NOTADB":
        return InputError(f"{location} is not a database. Give --db another path.")
    if name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
        return InputError(
            f"Cannot write to {location}. Check its permissions and its folder's, or give --db another path."
        )
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return AssistantError(f"Cannot write to {location} ({detail}). Free some disk space; earlier turns are safe.")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return AssistantError(f"Another program keeps {location} locked. Close that program, then try again.")
    if name.startswith("SQLITE_CORRUPT"):
        return damaged(location)
    return AssistantError(f"The database {location} failed ({detail}). Run `docs-assistant doctor` to check it.")


def damaged(location: Location) -> AssistantError:
    return AssistantError(f"{location} is damaged. Restore a backup, or rescue it with sqlite3's .recover command.")


def _postgres(sqlstate: str, detail: str, location: Location) -> AssistantError:
    if unknown := re.search(r'(?:unrecognized configuration|unsupported startup) parameter\D*?:? "?([\w.-]+)', detail):
        return InputError(f"{location} does not know the parameter {unknown[1]}. Take it out of the URL.")
    if "query_wait_timeout" in detail:
        return AssistantError(f"The pooler of {location} has no free connection. Give it two for each turn at once.")
    if sqlstate.startswith("28"):
        return AssistantError(f"{location} refused the login ({detail}). Check the user and password in the URL.")
    if sqlstate == "3D000":
        return InputError(f"The database {location} does not exist. Create it with `createdb`, or correct its name.")
    if sqlstate.startswith(("08", "53300", "55000", "57P")):
        return AssistantError(
            f"No connection to {location} ({detail}). Check the server and the URL, then try again; "
            "earlier turns are safe."
        )
    if sqlstate == "42501" and "must be owner" in detail:  # as when a newer ADK wants another index
        return AssistantError(
            f"{location} needs a change that this role may not make ({detail}). The owner must migrate it, by "
            "running `docs-assistant team init` in a team, or else by asking a question."
        )
    if sqlstate == "42501":
        return AssistantError(
            f"{location} denies access ({detail}). Have its owner add this role with `team add`, or, where there is "
            "no team, grant it CREATE and write access."
        )
    return AssistantError(f"The database {location} failed ({detail}). Check the server's log, then try again.")
