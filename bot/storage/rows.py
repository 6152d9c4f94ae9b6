"""The few statements that every query module needs, spelled once for both databases."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import msgspec
from sqlalchemy import (
    ColumnElement,
    Connection,
    Table,
    and_,
    delete,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite

T = TypeVar("T")


def upsert(dialect: str, table: Table) -> postgresql.Insert | sqlite.Insert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


def json_text(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def matching(table: Table, **values: Any) -> ColumnElement[bool]:
    return and_(*(table.c[name] == value for name, value in values.items()))


def value_of(db: Connection, column: ColumnElement[T], which: ColumnElement[bool]) -> T | None:
    return db.execute(select(column).where(which)).scalar()


def put(db: Connection, table: Table, **values: Any) -> None:
    """Insert the row, or replace the one with its key."""
    put_all(db, table, [values])


def put_all(db: Connection, table: Table, rows: Iterable[Mapping[str, Any]]) -> None:
    """`put` for many rows that name the same columns. Of two rows with one key, the later is kept."""
    key = [column.name for column in table.primary_key]
    distinct = list({tuple(row[name] for name in key): row for row in rows}.values())
    if not distinct:
        return
    statement = upsert(db.dialect.name, table)
    if changes := {name: statement.excluded[name] for name in distinct[0] if name not in key}:
        db.execute(statement.on_conflict_do_update(index_elements=key, set_=changes), distinct)
    else:
        db.execute(statement.on_conflict_do_nothing(), distinct)


def remove(db: Connection, table: Table, **values: Any) -> int:
    return db.execute(delete(table).where(matching(table, **values))).rowcount
