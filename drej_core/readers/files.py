"""Get a file's bytes, and refuse what would unpack beyond the limits."""

import gzip
import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.parsers import expat

from drej_core import limits
from drej_core.errors import InputError
from drej_core.readers.inputs import File, Upload
from drej_core.readers.questions import AmbiguousInputError


def suffix(file: Upload) -> str:
    return Path(file.name).suffix.lower()


@contextmanager
def reading(name: str, form: str) -> Iterator[None]:
    """Parsers raise every kind of error on a damaged file; to the user they are all bad input."""
    try:
        yield
    except AmbiguousInputError as error:
        raise AmbiguousInputError(f"{name}: {error.question}", *error.args[1:]) from error
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error)[:200] or type(error).__name__
        if isinstance(error, KeyError):  # its text is the bare key
            cause = f"could not find {cause}"
        raise InputError(f"{name} cannot be read as {form}: {cause.rstrip('.')}.") from error


def open_file(file: File) -> Upload:
    """The file in memory, unpacked if its name ends in .gz."""
    if not isinstance(file, Upload):
        with reading(str(file), "a file"):
            path = Path(file).expanduser()
            limits.check_limit("bytes", path.stat().st_size, limits.MAX_FILE_BYTES)
            with path.open("rb") as stream:  # a pipe has no size to check
                file = Upload(path.name, stream.read(limits.MAX_FILE_BYTES + 1))
    with reading(file.name, "a gzip file"):
        limits.check_limit("bytes", len(file.data), limits.MAX_FILE_BYTES)
        if suffix(file) == ".gz":
            # Unpacked, it is an ordinary file, and so has an ordinary file's limit.
            data = gzip.GzipFile(fileobj=io.BytesIO(file.data)).read(limits.MAX_FILE_BYTES + 1)
            if len(data) > limits.MAX_FILE_BYTES:
                raise InputError(f"It unpacks to over {limits.MAX_FILE_BYTES:,} bytes, the limit.")
            file = Upload(file.name[: -len(".gz")], data)
    if not file.data:
        raise InputError(f"{file.name} is empty.")
    return file


def open_archive(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    unpacked = sum(member.file_size for member in archive.infolist())
    limits.check_limit("bytes when unpacked", unpacked, limits.MAX_UNPACKED_BYTES)
    return archive


def scan_xml(
    data: bytes,
    on_element: Callable[[str, dict[str, str]], None],
    on_text: Callable[[str], None] | None = None,
) -> None:
    """Visit each element without building a tree. Entities can expand a thousandfold: refuse."""

    def refuse(*_: object) -> None:
        raise InputError("It declares XML entities, which are not allowed.")

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = refuse
    parser.StartElementHandler = lambda tag, values: on_element(tag.rpartition(":")[2], values)
    parser.buffer_text = True
    parser.CharacterDataHandler = on_text
    parser.Parse(data, True)
