"""Roles on the test server, and a database that one of them owns."""

import secrets

from sqlalchemy import make_url

from docs_assistant.database.row_security import quoted
from tests.support.commands import sql


class Login(str):
    """A role's name, with its way in."""

    url: str

    @property
    def db(self):
        return "--db", self.url

    def sql(self, statement):
        return sql(self.url, statement)


class Server:
    """Roles belong to the whole server, so each name gets an ending of its own."""

    def __init__(self, superuser_url):
        self.url, self._made = superuser_url, []
        self.database = make_url(superuser_url).database

    def sql(self, statement):
        return sql(self.url, statement)

    def role(self, name, options="LOGIN"):
        login, password = Login(f"{name}_{secrets.token_hex(3)}"), secrets.token_hex(8)
        login.url = make_url(self.url).set(username=str(login), password=password).render_as_string(hide_password=False)
        self.sql(f"CREATE ROLE {quoted(login)} {options} PASSWORD '{password}'")
        self._made.append(login)
        return login

    def owner(self):
        """Of the database, with no other right."""
        owner = self.role("owner")
        self.sql(f"ALTER DATABASE {self.database} OWNER TO {owner}")
        return owner

    def close(self):
        if roles := ", ".join(map(quoted, self._made)):
            self.sql(f"REASSIGN OWNED BY {roles} TO CURRENT_USER; DROP OWNED BY {roles}; DROP ROLE {roles}")


class Team:
    """An owner who is no superuser, and the members `dana` and `lee`."""

    def __init__(self, server, cli):
        self.server, self._cli, self.owner = server, cli, server.owner()
        cli.json("team", "init", *self.owner.db)
        self.dana, self.lee = self.add("dana"), self.add("lee")

    def add(self, name):
        member = self.server.role(name)
        self._cli.json("team", "add", member, *self.owner.db)
        return member
