"""Single values that belong to the store as a whole."""

from sqlalchemy import Connection, select

from atlasd.store.sql import delete_in, upsert
from atlasd.store.tables import facts

TROUBLES = "troubles"  # of the running daemon, as a JSON list of sentences


def get(db: Connection, name: str) -> str | None:
    value: str | None = db.scalar(select(facts.c.value).where(facts.c.name == name))
    return value


def put(db: Connection, name: str, value: str | None) -> None:
    if value is None:
        delete_in(db, facts.c.name, [name])
    else:
        upsert(db, facts, [(name, value)])
