"""Every class and its answers, in one SQLite file. It holds no names and no addresses."""

import json
import secrets
import sqlite3
import threading
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from drej_core.errors import InputError
from drej_core.lesson.scenes import Scene

FORMAT_VERSION = 1
TALLY_COLUMNS = ("class", "scene", "round", "question", "option", "right", "answers")
_CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # none that look alike
_CODE_LENGTH = 6
_TABLES = f"""
BEGIN;
CREATE TABLE classes (
    id INTEGER PRIMARY KEY, began TEXT, code TEXT, scan_key TEXT, secret TEXT, position TEXT
);
CREATE TABLE polls (
    id INTEGER PRIMARY KEY, class INTEGER, scene TEXT, question TEXT, options TEXT,
    answer INTEGER, closed INTEGER
);
CREATE TABLE answers (
    poll INTEGER, student TEXT, choice INTEGER, PRIMARY KEY (poll, student)
) WITHOUT ROWID;
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Keys(NamedTuple):
    code: str  # short enough to type
    scan_key: str  # in the QR code, and too long to guess
    secret: str  # the presenter's


class Position(NamedTuple):
    scene: str = ""
    view: int | None = None  # from 1; None while the question is shown
    short: bool = False  # on the short path
    free: bool = False  # students may use the app


class Poll(NamedTuple):
    """One asking of one question."""

    id: int
    closed: bool


class ClassStore:
    """Opens on the newest class that began after `since`, or else on a new one."""

    def __init__(self, path: Path, new: bool = False, since: datetime = datetime.min) -> None:
        self._lock = threading.Lock()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        try:
            self._file = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            self._prepare(path)
            if new or not self._run("SELECT id FROM classes WHERE began > ?", since.isoformat(" ")):
                self._begin_class()
            newest = "SELECT id, began, code, scan_key, secret FROM classes ORDER BY id DESC"
            self._class, self.began, *keys = self._run(newest)[0]
        except sqlite3.Error as error:
            raise InputError(f"Cannot use {path}: {error}. Move it away to start afresh.") from None
        self.keys = Keys(*keys)

    def position(self) -> Position:
        [(text,)] = self._run("SELECT position FROM classes WHERE id = ?", self._class)
        return Position(**json.loads(text))

    def set_position(self, position: Position) -> None:
        text = json.dumps(position._asdict())
        self._run("UPDATE classes SET position = ? WHERE id = ?", text, self._class)

    def poll(self, scene: Scene, again: bool = False) -> Poll:
        """The latest with this question and these options, or else a new one."""
        asked = (self._class, scene.name, scene.question, json.dumps(scene.options))
        latest = """SELECT id, closed FROM polls
            WHERE (class, scene, question, options) = (?, ?, ?, ?) ORDER BY id DESC"""
        if again or not self._run(latest, *asked):
            self._run("INSERT INTO polls VALUES (NULL, ?, ?, ?, ?, NULL, FALSE)", *asked)
        poll, closed = self._run(latest, *asked)[0]
        self._run("UPDATE polls SET answer = ? WHERE id = ?", scene.answer, poll)
        return Poll(poll, bool(closed))

    def close_poll(self, poll: Poll) -> Poll:
        self._run("UPDATE polls SET closed = TRUE WHERE id = ?", poll.id)
        return poll._replace(closed=True)

    def set_choice(self, poll: int, student: str, choice: int) -> None:
        self._run("REPLACE INTO answers VALUES (?, ?, ?)", poll, student, choice)

    def choice(self, poll: int, student: str) -> int | None:
        own = "SELECT choice FROM answers WHERE (poll, student) = (?, ?)"
        return next((choice for (choice,) in self._run(own, poll, student)), None)

    def tally(self, poll: int, options: int) -> list[int]:
        counting = "SELECT choice, COUNT(*) FROM answers WHERE poll = ? GROUP BY choice"
        counts = dict(self._run(counting, poll))
        return [counts.get(choice, 0) for choice in range(1, options + 1)]

    def tallies(self) -> list[tuple[str, str, int, str, str, bool, int]]:
        """Of all classes, in the order of TALLY_COLUMNS: each option of each answered poll."""
        answered = """SELECT polls.id, began, scene, question, options, answer,
                ROW_NUMBER() OVER (PARTITION BY class, scene ORDER BY polls.id)
            FROM polls JOIN classes ON class = classes.id
            WHERE polls.id IN (SELECT poll FROM answers) ORDER BY polls.id"""
        rows = []
        for poll, began, scene, question, text, answer, asking in self._run(answered):
            options = json.loads(text)
            counts = zip(options, self.tally(poll, len(options)), strict=True)
            for choice, (option, count) in enumerate(counts, 1):
                rows.append((began, scene, asking, question, option, choice == answer, count))
        return rows

    def _prepare(self, path: Path) -> None:
        [(version,)] = self._run("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise InputError(f"{path} is from a later release. Upgrade, or move the file away.")
        # An answer then outlasts the server's end without waiting for the disk.
        self._file.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        if version == 0:
            self._file.executescript(_TABLES)

    def _begin_class(self) -> None:
        code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
        keys = Keys(code, secrets.token_urlsafe(12), secrets.token_hex(16))
        began = datetime.now().isoformat(" ", "seconds")
        self._run("INSERT INTO classes VALUES (NULL, ?, ?, ?, ?, '{}')", began, *keys)

    def _run(self, sql: str, *values: Any) -> list[Any]:
        with self._lock:
            return self._file.execute(sql, values).fetchall()
