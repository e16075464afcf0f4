import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drej_core import limits
from drej_core.classroom.door import TooManyGuessesError
from drej_core.classroom.room import Room
from drej_core.classroom.store import ClassStore
from drej_core.errors import InputError
from drej_core.lesson.scenes import load_scenes

FIRST, SECOND = SCENES = load_scenes()[:2]
FORMAT_1 = """
CREATE TABLE classes (id INTEGER PRIMARY KEY, began, code, scan_key, secret, position);
CREATE TABLE polls (id INTEGER PRIMARY KEY, class, scene, question, options, answer, closed);
CREATE TABLE answers (poll, student, choice, PRIMARY KEY (poll, student));
INSERT INTO classes VALUES (1, '2027-01-04 09:00:00', 'ABC234', 'scan', 'secret',
    '{"scene": "own", "view": 1, "short": true, "free": false}');
INSERT INTO polls VALUES (7, 1, 'own', 'Is it?', '["Yes", "No"]', 2, 1);
INSERT INTO answers VALUES (7, 'a', 2), (7, 'b', 2), (7, 'c', 1);
PRAGMA user_version = 1;
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "class.sqlite"


@pytest.fixture
def room(file):
    return Room(ClassStore(file), SCENES)


def vote(room, student, choice):
    room.answer(student, room.state_for(student)["poll"], choice)


def test_a_class_of_long_ago_is_not_resumed_and_keeps_its_tallies(room, file):
    vote(room, "a", 1)
    hour = timedelta(hours=1)
    assert ClassStore(file, since=datetime.now() - hour).keys == room.store.keys
    later = ClassStore(file, since=datetime.now() + hour)
    assert later.keys != room.store.keys and later.tallies() == room.store.tallies() != []


@given(st.lists(st.tuples(st.sampled_from("abcde"), st.integers(1, 3)) | st.none()))
def test_each_students_last_answer_counts_once_through_any_restarts(tmp_path_factory, events):
    file = tmp_path_factory.mktemp("class") / "class.sqlite"
    room = Room(ClassStore(file), SCENES)
    keys = room.store.keys
    room.show(SECOND)
    for event in events:
        if event:
            vote(room, *event)
        else:
            room = Room(ClassStore(file), SCENES)
    last = dict(filter(None, events))
    assert room.state_for(None)["answers"] == len(last) and room.store.keys == keys
    assert set(room.state_for("a")) == {"poll", "free", "question", "options", "choice"}
    room.show(SECOND, 1)
    state, counts = room.state_for("a"), Counter(last.values())
    assert (state["choice"], state["tally"]) == (last.get("a"), [counts[1], counts[2], counts[3]])


def test_late_and_impossible_answers_are_refused(room):
    first = room.state_for("a")["poll"]
    for choice in (0, 4):
        with pytest.raises(InputError, match="no option"):
            vote(room, "a", choice)
    room.show(SECOND, 1)
    room.show(SECOND)  # back at the question, whose answer is out
    for poll in (first, room.state_for("a")["poll"]):
        with pytest.raises(InputError, match="Too late"):
            room.answer("a", poll, 1)
    assert room.store.tallies() == []


@pytest.mark.parametrize("edit", [{"question": "Or?"}, {"options": FIRST.options[::-1]}])
def test_an_edited_question_starts_unrevealed_and_unanswered(room, edit):
    vote(room, "a", 1)
    room.show(FIRST, 1)
    room.read([replace(FIRST, title="Renamed", answer=1)])
    assert (room.state_for("a")["tally"], room.state_for("a")["answer"]) == ([1, 0, 0], 1)
    room.read([replace(FIRST, **edit)])
    assert room.state_for("a")["choice"] is None and room.revealed_view() is None


def test_asking_again_and_a_new_class_start_empty_and_lose_nothing(room, file):
    vote(room, "a", 1)
    room.show(FIRST, 1)
    room.ask_again()
    vote(room, "a", 3)
    old_pass = room.door.admit(room.store.keys.code, "here")
    new = Room(ClassStore(file, new=True), SCENES)
    assert new.state_for(None)["answers"] == 0
    assert new.door.student(old_pass) is None and not new.door.is_presenter(room.store.keys.secret)
    chosen = [(asking, right) for _, _, asking, _, _, right, count in new.store.tallies() if count]
    assert chosen == [(1, False), (2, True)]


def test_a_guesser_is_stopped_and_keeps_out_nobody_who_scans(room):
    door, keys = room.door, room.store.keys
    for _ in range(2 * limits.WRONG_CODES_FROM_ONE):  # right codes are not counted
        joined = door.admit(f" {keys.code.lower()} ", "hall")
    for _ in range(limits.WRONG_CODES_FROM_ONE):
        with pytest.raises(InputError, match="not this class's code"):
            door.admit("γ\udc80", "hall")
    with pytest.raises(TooManyGuessesError):
        door.admit(keys.code, "hall")
    passes = [joined, door.admit(keys.scan_key, "hall"), door.admit(keys.code, "next door")]
    assert len({*map(door.student, passes)} - {None}) == 3
    assert door.student(f"0{joined}") is None and door.student("γ.γ") is None


def test_format_1_opens_whole_and_a_later_or_damaged_file_is_left_alone(file):
    def write(script):
        with closing(sqlite3.connect(file)) as opened:
            opened.executescript(script)

    write(FORMAT_1)
    own = replace(FIRST, name="own", question="Is it?", options=["Yes", "No"], answer=2)
    room = Room(ClassStore(file), [FIRST, own])
    assert room.position == ("own", 1, True, False) and room.store.keys.code == "ABC234"
    assert room.store.tallies()[1] == ("2027-01-04 09:00:00", "own", 1, "Is it?", "No", True, 2)
    write("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="later release"):
        ClassStore(file)
    (damaged := file.with_name("damaged")).write_text("no database" * 99)
    with pytest.raises(InputError, match="Move it away"):
        ClassStore(damaged)
    assert damaged.read_text() == "no database" * 99
