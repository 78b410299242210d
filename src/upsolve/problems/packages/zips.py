"""Unpacks a problem's zip into a private folder, and nowhere else."""

import lzma
import os
import shutil
import stat
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath

from upsolve.core.errors import InputError, LimitError
from upsolve.core.wording import printable, quote

MOST_ENTRIES = 20_000
_MOST_DEPTH = 50
_MOST_LINK_BYTES = 4096
_UNIX, _UTF_8_FLAG = 3, 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeDecodeError)


def unpack(path: Path, folder: Path, most_mb: int = 2048) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            _unpack(archive, folder, most_mb)
    except InputError as error:
        error.source = str(path)
        raise
    except _DAMAGE:
        cause = "is a damaged zip" if path.suffix.lower() == ".zip" else "is not a folder or a zip"
        raise InputError(f"{printable(str(path))} {cause}") from None
    except (OSError, NotImplementedError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(f"cannot unpack {printable(str(path))}: {printable(cause)}") from None


def _unpack(archive: zipfile.ZipFile, folder: Path, most_mb: int) -> None:
    members = archive.infolist()
    if len(members) > MOST_ENTRIES:
        raise LimitError(f"it has {len(members)} entries, and the limit is {MOST_ENTRIES}")
    # zipfile stops reading a member at its declared size, so that size can be trusted.
    if sum(member.file_size for member in members) > most_mb << 20:
        raise LimitError(f"it unpacks to more than the limit of {most_mb} MB")
    places = [(member, folder / _relative_path(member)) for member in members]
    links = []
    for member, place in places:
        mode = member.external_attr >> 16
        if member.flag_bits & 1:
            raise InputError("it needs a password")
        place.parent.mkdir(parents=True, exist_ok=True)
        if member.filename.endswith(("/", "\\")):
            place.mkdir(exist_ok=True)
        elif stat.S_ISLNK(mode):
            links.append((member, place))
        else:
            with archive.open(member) as packed, place.open("wb") as file:
                shutil.copyfileobj(packed, file)
            place.chmod(0o700 if mode & stat.S_IXUSR else 0o600)
    # Links come after every file and folder, so nothing is ever written through one.
    for member, place in links:
        with archive.open(member) as packed:
            place.symlink_to(os.fsdecode(packed.read(_MOST_LINK_BYTES).partition(b"\0")[0]))
    for member, place in links:
        if not Path(os.path.realpath(place)).is_relative_to(folder.resolve()):
            raise InputError(f"the link {quote(member.filename)} leads outside the zip")


def _name(member: zipfile.ZipInfo) -> str:
    """Unix tools store a name's own bytes without saying so, and zipfile reads those as CP437."""
    if member.create_system == _UNIX and not member.flag_bits & _UTF_8_FLAG:
        with suppress(UnicodeError):  # An extra field may have given the name already.
            return member.filename.encode("cp437").decode()
    return member.filename


def _relative_path(member: zipfile.ZipInfo) -> PurePosixPath:
    path = PurePosixPath(_name(member).replace("\\", "/"))  # Some Windows tools write those.
    if path.is_absolute() or ".." in path.parts:
        raise InputError(f"the entry {quote(member.filename)} leads outside the zip")
    if len(path.parts) > _MOST_DEPTH:
        raise LimitError(f"its folders are nested more than {_MOST_DEPTH} deep")
    return path
