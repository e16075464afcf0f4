"""What the TOML head of a scene file may hold, and on which line it does not."""

import tomllib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, ValidationError, validators

from drej_core import limits
from drej_core.data.named import DATASETS
from drej_core.training.config import SETTINGS

FORMAT_VERSION = 1
SWEPT_PICTURES = ("depth", "scores", "gates", "effective-depth", "rates")
TRAINED_PICTURES = (*SWEPT_PICTURES, "verdict", "network", "layer")
PICTURES: tuple[str, ...] = ("graph", "rings", "mixing", "overlap", "paths", "pattern")
PICTURES += ("decay", "filter", "bottleneck", "paper", "table", *TRAINED_PICTURES)
_MOST_MINUTES = 240

Schema = dict[str, Any]
Place = Sequence[str | int]  # the keys and list positions that lead to a value

# JSON Schema counts 2.0 as an integer, but Python cannot count with it.
_Validator = validators.extend(
    Draft202012Validator,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine(
        "integer", lambda _, value: type(value) is int
    ),
)


class Fault(NamedTuple):
    place: Place
    words: str


def faults(head: dict[str, Any]) -> Iterator[Fault]:
    for error in _Validator(_scene(head)).iter_errors(head):
        yield from _explained(error)


def line_of(place: Place, toml: str) -> int:
    """Where that key starts: after the longest run of whole lines that parses without it."""
    lines, start = toml.split("\n"), 1
    for end in range(1, len(lines) + 1):
        try:
            value: Any = tomllib.loads("\n".join(lines[:end]))
            for step in place:
                value = value[step]
        except tomllib.TOMLDecodeError:
            continue  # within a value of several lines
        except LookupError:
            start = end + 1
        else:
            break
    return start


def _explained(error: ValidationError) -> Iterator[Fault]:
    place, value, schema = list(error.absolute_path), error.instance, error.schema
    if error.validator == "required":
        for key in (it for it in schema["required"] if it not in value):
            wanted = schema["properties"][key]["description"]
            yield Fault(place, f"{key} is missing. It must be {wanted}.")
    elif error.validator == "additionalProperties":
        known = schema["properties"]
        for key in (it for it in value if it not in known):
            yield Fault([*place, key], f"there is no key “{key}”. Choose from {', '.join(known)}.")
    else:
        key = next(part for part in reversed(place) if isinstance(part, str))
        subject = key if place[-1] == key else f"each item of {key}"
        found = "" if isinstance(value, dict) else f", not {repr(value)[:40]}"
        yield Fault(place, f"{subject} must be {schema['description']}{found}.")


def _scene(head: dict[str, Any]) -> Schema:
    """Built for each file, as the answer's range follows the options."""
    text = {"type": "string", "description": "text in quotes"}
    word = {"type": ["string", "number"], "description": "text in quotes"}
    settings = _table("a table such as { layers = 8 }", dict.fromkeys(SETTINGS, True))
    depth = _whole_number(int(SETTINGS["layers"].high))
    texts = _list('a list such as ["One", "Two"]', text)
    picture = {
        "picture": _one_of(PICTURES),
        "dataset": _one_of([*DATASETS]),
        "settings": settings,
        "compare": _list('a list of tables such as [{ model = "gcn" }]', settings),
        "names": texts,
        "depths": _list("a list such as [2, 8, 32]", depth, fewest=0),
        "seeds": _whole_number(limits.MAX_SEEDS),
        "node": word,
        "gate": {"type": "number", "minimum": 0, "maximum": 1, "description": "from 0 to 1"},
        "show": _one_of(("graph", "steps", "repeats")),
        "rows": _list('a list of rows such as [["A", "B"], ["1", "2"]]', texts),
    }
    other_picture = _table('a table such as { dataset = "cora" }', picture)
    view = picture | {"label": text, "words": text, "beside": other_picture}
    options = head.get("options")
    most = len(options) if isinstance(options, list) and options else None
    scene = {
        "format": {"const": FORMAT_VERSION, "description": f"{FORMAT_VERSION} in this release"},
        "title": text,
        "question": text,
        "options": _list('a list such as ["Yes", "No"]', word),
        "answer": _whole_number(most),
        "minutes": _whole_number(_MOST_MINUTES),
        "short": {"type": "boolean", "description": "true or false"},
        "notes": text,
        "reading": texts,
        "before": other_picture,
        "views": _list(
            "one or more tables headed [[views]], in double brackets",
            _table("a table", view, required=["picture"]),
        ),
    }
    return _table("a table", scene, required=["title", "question", "options", "answer", "views"])


def _table(description: str, keys: Schema, required: Sequence[str] = ()) -> Schema:
    closed = {"properties": keys, "required": list(required), "additionalProperties": False}
    return {"type": "object", "description": description} | closed


def _list(description: str, items: Schema, fewest: int = 1) -> Schema:
    return {"type": "array", "description": description, "items": items, "minItems": fewest}


def _one_of(choices: Sequence[str]) -> Schema:
    return {"enum": list(choices), "description": f"one of {', '.join(choices)}"}


def _whole_number(most: int | None) -> Schema:
    schema = {"type": "integer", "minimum": 1, "description": "a whole number from 1"}
    if most is None:
        return schema
    return schema | {"maximum": most, "description": f"a whole number from 1 to {most}"}
