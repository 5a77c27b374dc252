"""The results file: SQLite, written as results arrive, so that a sweep that is cut off loses nothing.

`meta` holds JSON values by key. `cases` has one row per job, in the order of the input, with the job and its result as
JSON; the result is NULL until it has run. The format version is SQLite's `user_version`.
"""

import contextlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Final, Self

from ..dependencies import Dependencies
from ..errors import InputError, MachineError
from ..files import cannot_write, require_writable
from ..report.as_json import Document
from .jobs import Job
from .shrinking import causes

FORMAT_VERSION: Final = 1
_APPLICATION_ID = int.from_bytes(b"dsim")
_PAGE = 500
_REOPEN = "UPDATE cases SET status = NULL, failed = NULL, result = NULL WHERE"
_SCHEMA = f"""
    BEGIN;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE cases (
        id INTEGER PRIMARY KEY, identity TEXT NOT NULL, job TEXT NOT NULL, status TEXT, failed INTEGER, result TEXT
    );
    CREATE INDEX by_identity ON cases (identity);
"""


def job_from_json(text: str) -> Job:
    job = Job(**json.loads(text))
    return job._replace(notes=tuple(job.notes))


def _columns(result: Document | None) -> tuple[Any, ...]:
    if result is None:
        return None, None, None
    return result["status"], bool(causes(result)), json.dumps(result)


class Store:
    """One process at a time writes a file; it holds the lock until it closes or dies."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._db = connection
        self.failure: MachineError | None = None  # why the file could no longer be written

    @classmethod
    def create(cls, path: Path, settings: Mapping[str, Any]) -> Self:
        """If it fails, there is no file."""
        require_writable(path)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(exist_ok=False)
        except FileExistsError:
            raise InputError(f"{path} exists; go on with it by --resume, or name another file") from None
        except OSError as error:
            raise cannot_write(path, error) from None
        with _explained(path), contextlib.ExitStack() as on_failure:
            on_failure.callback(path.unlink)
            connection = on_failure.enter_context(contextlib.closing(_connect(path, writing=True)))
            connection.executescript(_SCHEMA)
            connection.execute("INSERT INTO meta VALUES ('settings', ?)", (json.dumps(settings),))
            connection.commit()
            on_failure.pop_all()
        return cls(path, connection)

    @classmethod
    def open(cls, path: Path, writing: bool) -> Self:
        if not path.is_file():
            raise InputError(f"there is no results file {path}")
        with _explained(path), contextlib.ExitStack() as on_failure:
            connection = on_failure.enter_context(contextlib.closing(_connect(path, writing)))
            application, version = (
                connection.execute(f"PRAGMA {each}").fetchone()[0] for each in ("application_id", "user_version")
            )
            if application != _APPLICATION_ID:
                raise InputError(f"{path} is not a devicesim results file")
            if version > FORMAT_VERSION:
                raise InputError(
                    f"{path} has format version {version}, and this devicesim reads {FORMAT_VERSION}; upgrade it"
                )
            connection.executescript("BEGIN EXCLUSIVE; COMMIT;" if writing else "SELECT count(*) FROM cases;")
            on_failure.pop_all()
        return cls(path, connection)

    def close(self) -> None:
        self._db.close()

    def get(self, key: str) -> Any:
        row = self._db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return row and json.loads(row[0])

    def put(self, key: str, value: Any) -> None:
        self._write("REPLACE INTO meta VALUES (?, ?)", [(key, json.dumps(value))])

    def _write(self, statement: str, rows: Sequence[Sequence[Any]]) -> None:
        """If the disk fails, the sweep goes on with a copy in memory, so that its reports lose nothing."""
        try:
            with _explained(self.path), self._db:
                self._db.executemany(statement, rows)
        except MachineError as error:
            if self.failure:
                raise
            self.failure, copy = error, sqlite3.connect(":memory:")
            with _explained(self.path), contextlib.closing(self._db):
                self._db.backup(copy)
            self._db = copy
            self._write(statement, rows)

    def plan(self, jobs: Iterable[tuple[Job, Document | None]], facts: Mapping[str, Dependencies]) -> None:
        """All or none of the jobs are stored, with what they rest on, which may grow as the jobs are taken."""
        rows = (
            (
                json.dumps([job.name, Path(job.operator).name, job.soc, job.seed]),
                json.dumps(job._asdict()),
                *_columns(result),
            )
            for job, result in jobs
        )
        with _explained(self.path), self._db:
            self._db.executemany(
                "INSERT INTO cases (identity, job, status, failed, result) VALUES (?, ?, ?, ?, ?)", rows
            )
            values = {name: each.as_rows() for name, each in facts.items()} | {"planned": True}
            self._db.executemany("REPLACE INTO meta VALUES (?, ?)", [(k, json.dumps(v)) for k, v in values.items()])

    def reopen(self, flag: str) -> None:
        """The cases whose results have that flag become pending again."""
        self._write(f"{_REOPEN} json_extract(result, ?)", [(f"$.{flag}",)])

    def reopen_own(self) -> None:
        """So do those of operators that were named by a path."""
        self._write(f"{_REOPEN} json_extract(job, '$.operator') LIKE '/%' AND job LIKE '%\"inputs\"%'", [()])
        self.put("shrunk", {})

    def record(self, results: Iterable[tuple[int, Document]]) -> None:
        """A case keeps its first result."""
        self._write(
            "UPDATE cases SET status = ?, failed = ?, result = ? WHERE id = ? AND result IS NULL",
            [(*_columns(result), number) for number, result in results],
        )

    def count(self, pending: bool = False) -> int:
        counted: int = self._db.execute(
            "SELECT count(*) FROM cases WHERE result IS NULL OR NOT ?", (pending,)
        ).fetchone()[0]
        return counted

    def pending(self) -> Iterator[tuple[int, Job]]:
        """A page at a time, since results are written meanwhile."""
        last, query = 0, "SELECT id, job FROM cases WHERE id > ? AND result IS NULL ORDER BY id LIMIT ?"
        while page := self._db.execute(query, (last, _PAGE)).fetchall():
            yield from ((number, job_from_json(job)) for number, job in page)
            last = page[-1][0]

    def rows(self, failed_only: bool = False) -> Iterator[tuple[int, str, Document | None]]:
        """Each case's number, its job as JSON, and its result."""
        query = "SELECT id, job, result FROM cases WHERE failed OR NOT ? ORDER BY id"
        return ((number, job, _result(result)) for number, job, result in self._db.execute(query, (failed_only,)))

    def counterparts(self, other: "Store") -> Iterator[Document | None]:
        """This file's result for each case of `other`. Cases that share a name are matched in order."""
        last: dict[str, int] = {}
        query = "SELECT id, result FROM cases WHERE identity = ? AND id > ? ORDER BY id LIMIT 1"
        for (identity,) in other._db.execute("SELECT identity FROM cases ORDER BY id"):
            if row := self._db.execute(query, (identity, last.get(identity, 0))).fetchone():
                last[identity] = row[0]
            yield _result(row and row[1])


def _result(text: str | None) -> Document | None:
    result: Document | None = json.loads(text) if text else None
    if result and "compared" not in result:  # the first files told it by the rule and a note
        compared = bool(result.get("rule")) and not any("not compared" in each for each in result["notes"])
        return result | {"compared": compared, "unjudged": 0, "file": ""}
    return result


def _connect(path: Path, writing: bool) -> sqlite3.Connection:
    # Even a reader opens it for writing if it can, so that SQLite may undo what a killed writer left half done.
    connection = sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True, timeout=1)
    connection.execute("PRAGMA trusted_schema = OFF")
    if writing:
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.execute("PRAGMA synchronous = NORMAL")
    return connection


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise InputError(f"{path} is in use by another sweep") from None
        if error.sqlite_errorname == "SQLITE_NOTADB":
            raise InputError(f"{path} is not a devicesim results file") from None
        machines = error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_NOMEM", "SQLITE_CANTOPEN"))
        raise (MachineError if machines else InputError)(f"cannot use {path}: {error}") from None
