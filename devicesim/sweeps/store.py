"""The results file: SQLite, written as results arrive, so that a sweep that is cut off loses nothing.

`meta` holds JSON values by key. `cases` has one row per job, in the order of the input, with the job and its result as
JSON; the result is NULL until it has run. Each operator of a tree has a span of numbers, which its jobs fill as they
are found. `facts` has what the workers looked at. The format version is SQLite's `user_version`.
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
from .jobs import Job, Planned, Step
from .shrinking import causes

FORMAT_VERSION: Final = 2
_APPLICATION_ID = int.from_bytes(b"dsim")
_PAGE = 500
_SPAN = 1_000_000
_ALL = range(1, 1 << 62)
_INSERT = "REPLACE INTO cases (id, identity, job, status, failed, result) VALUES (?, ?, ?, ?, ?, ?)"
_FACTS = "CREATE TABLE IF NOT EXISTS facts (aspect, subject, pattern, seen, UNIQUE (subject, aspect, pattern, seen))"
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
    {_FACTS};
"""


def job_from_json(text: str) -> Job:
    job = Job(**json.loads(text))
    return job._replace(notes=tuple(job.notes))


def _columns(result: Document | None) -> tuple[Any, ...]:
    if result is None:
        return None, None, None
    return result["status"], bool(causes(result)), json.dumps(result)


def _row(number: int | None, job: Job, result: Document | None) -> tuple[Any, ...]:
    identity = json.dumps([job.name, Path(job.operator).name, job.soc, job.seed])
    return number, identity, json.dumps(job._asdict()), *_columns(result)


def span_of(number: int) -> range:
    """The numbers of the same operator of a tree."""
    return range(number - number % _SPAN, number - number % _SPAN + _SPAN)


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

    def _write(self, statement: str, rows: Sequence[Sequence[Any]], *more: tuple[str, Sequence[Sequence[Any]]]) -> None:
        """If the disk fails, the sweep goes on with a copy in memory, so that its reports lose nothing."""
        try:
            with _explained(self.path), self._db:
                for each in ((statement, rows), *more):
                    self._db.executemany(*each)
        except MachineError as error:
            if self.failure:
                raise
            self.failure, copy = error, sqlite3.connect(":memory:")
            with _explained(self.path), contextlib.closing(self._db):
                self._db.backup(copy)
            self._db = copy
            self._write(statement, rows, *more)

    def plan(self, jobs: Iterable[Planned], facts: Mapping[str, Dependencies], spans: Iterable[list[Job]]) -> None:
        """All or none of the jobs are stored, with what they rest on, which may grow as the jobs are taken."""
        with _explained(self.path), self._db:
            self._db.executemany(_INSERT, (_row(None, *each) for each in jobs))
            first = start = span_of(self.count()).stop
            for span in spans:
                self._db.executemany(_INSERT, (_row(number, job, None) for number, job in enumerate(span, start)))
                start += _SPAN
            values = {name: each.as_rows() for name, each in facts.items()} | {
                "planned": True,
                "blocks": [first, start],
            }
            self._db.executemany("REPLACE INTO meta VALUES (?, ?)", [(k, json.dumps(v)) for k, v in values.items()])

    def spans(self) -> list[range]:
        first, stop = self.get("blocks") or (0, 0)
        return [span_of(start) for start in range(first, stop, _SPAN)]

    def expand(self, number: int, jobs: Sequence[Planned]) -> None:
        """These take the place of a survey. Only one that is run again has rows after it, and the new ones follow."""
        query = "SELECT max(id) FROM cases WHERE id >= ? AND id < ?"
        last = self._db.execute(query, (number, (span := span_of(number)).stop)).fetchone()[0]
        if last > number:  # the next chip has had its survey
            jobs = [each for each in jobs if each.result or each.job.step != Step.SURVEY]
        numbers = range(number if last == number else last + 1, span.stop)
        rows = [_row(place, *each) for place, each in zip(numbers, jobs, strict=False)]
        self._write("DELETE FROM cases WHERE id = ?", [(number,)], (_INSERT, rows))

    def drop(self, numbers: Iterable[int]) -> None:
        self._write("DELETE FROM cases WHERE id = ?", [(number,) for number in numbers])

    def add_facts(self, facts: Dependencies) -> None:
        """One that was seen to differ is kept both ways, and so never holds."""
        # A path need not be UTF-8, and a listing has NULs.
        rows = [[each.encode(errors="surrogateescape") for each in row] for row in facts.as_rows()]
        self._write("INSERT OR IGNORE INTO facts VALUES (?, ?, ?, ?)", rows)

    def facts(self) -> Iterator[list[tuple[str, ...]]]:
        """A page at a time."""
        if self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'facts'").fetchone():
            cursor = self._db.execute("SELECT * FROM facts ORDER BY rowid")
            while page := cursor.fetchmany(_PAGE):
                yield [tuple(each.decode(errors="surrogateescape") for each in row) for row in page]

    def upgrade(self) -> None:
        with _explained(self.path):
            self._db.executescript(f"BEGIN; {_FACTS}; PRAGMA user_version = {FORMAT_VERSION}; COMMIT;")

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

    def revise(self, number: int, result: Document) -> None:
        self._write("UPDATE cases SET status = ?, failed = ?, result = ? WHERE id = ?", [(*_columns(result), number)])

    def count(self, pending: bool = False, among: range = _ALL) -> int:
        query = "SELECT count(*) FROM cases WHERE id >= ? AND id < ? AND (result IS NULL OR NOT ?)"
        counted: int = self._db.execute(query, (among.start, among.stop, pending)).fetchone()[0]
        return counted

    def pending(self, among: range = _ALL) -> Iterator[tuple[int, Job]]:
        """A page at a time, since results are written meanwhile."""
        first, query = among.start, "SELECT id, job FROM cases WHERE id >= ? AND id < ? AND result IS NULL ORDER BY id"
        while page := self._db.execute(f"{query} LIMIT {_PAGE}", (first, among.stop)).fetchall():
            yield from ((number, job_from_json(job)) for number, job in page)
            first = page[-1][0] + 1

    def rows(self, failed_only: bool = False, among: range = _ALL) -> Iterator[tuple[int, str, Document | None]]:
        """Each case's number, its job as JSON, and its result."""
        query = "SELECT id, job, result FROM cases WHERE id >= ? AND id < ? AND (failed OR NOT ?) ORDER BY id"
        found = self._db.execute(query, (among.start, among.stop, failed_only))
        return ((number, job, _result(result)) for number, job, result in found)

    def row(self, number: int) -> tuple[Job, Document | None]:
        ((_, job, result),) = self.rows(among=range(number, number + 1))
        return job_from_json(job), result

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
