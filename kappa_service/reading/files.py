"""A file's bytes: what kind of file it is, its text, and the files inside a zip."""

import codecs
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any, BinaryIO, TypeVar

import msgspec

from kappa_service.lazy import lazy
from kappa_service.limits import SEND_LESS, check_limit
from kappa_service.problems import Choice, Problem, Refusal, refusal, show

T = TypeVar("T")

# What Excel saves in. Left to choose among all encodings, chardet misreads short Western texts.
_DETECTED = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1250", "cp1251", "gb18030", "big5hkscs", "cp932", "cp949"]
CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1254": "Turkish",
    "cp1253": "Greek",
    "gb18030": "Simplified Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "big5hkscs": "Traditional Chinese",
    "cp1257": "Baltic",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "mac-roman": "Western European, on a Mac",
}
_HEAD_BYTES = 2**17
_HARMLESS_BYTES = 2**27
_ZIP, _OLD_OFFICE, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_NOT_READ = {
    b"%PDF-": "a PDF document",
    b"{\\rtf": "a text document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"\x1f\x8b": "packed with gzip",
    b"7z\xbc\xaf": "packed with 7-Zip",
    b"Rar!\x1a": "packed with RAR",
    b"$FL2@": "an SPSS data file",
    b"$FL3@": "an SPSS data file",
    b"<stata_dta>": "a Stata data file",
    b"SQLite format": "an SQLite database",
    b"ARROW1": "an Arrow file",
    b"\x93NUMPY": "a numpy array",
}
_ZIPS_NOT_READ = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "xl/workbook.bin": "a binary Excel workbook",
    "Index/Document.iwa": "a Numbers or Pages document",
}


def bad_file(message: str, code: str = "invalid_file") -> Refusal:
    return refusal("/file", code, message)


@dataclass(frozen=True, eq=False)
class Upload:
    """Nothing is copied, unpacked or decoded until it is read."""

    name: str
    content: bytes | memoryview
    encoding: str | None = None  # the caller's
    member: tuple[zipfile.ZipFile, zipfile.ZipInfo] | None = None  # where the file is in a zip, in place of `content`
    archive: str = ""  # the stem of that zip

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name.replace("\\", "/")).stem

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def title(self) -> str:
        return show(self.name) if self.name else "The file"

    @property
    def size(self) -> int:
        return self.member[1].file_size if self.member else len(self.content)

    def open(self) -> BinaryIO:
        return io.BufferedReader(_Unpacking(self, *self.member), 2**16) if self.member else _stream(self.content)

    def release(self) -> None:
        """Gives the bytes' memory back, if `content` is a view that alone holds them. Nothing can be read after."""
        if isinstance(self.content, memoryview):
            with suppress(BufferError):  # a Parquet reader still uses them
                self.content.release()

    def whole(self) -> memoryview:
        if not self.member:
            return memoryview(self.content)
        unpacked = memoryview(bytearray(self.size))
        return unpacked[: self.open().readinto(unpacked)]  # type: ignore[attr-defined]

    @lazy
    def start(self) -> bytes:
        """The first bytes, up to the end of a line, so that no character is cut."""
        return _whole_lines(self.open())

    @lazy
    def head(self) -> str:
        """The first lines, for telling a format."""
        return self.start.decode(self.encoding or _detect(self.start), "replace").removeprefix("\ufeff")

    @lazy
    def kind(self) -> str:
        """workbook, parquet, json, xml, other; or sheet, for any other text."""
        if self.start.startswith((_ZIP, _OLD_OFFICE)):
            return "workbook"
        if self.start.startswith(_PARQUET):
            return "parquet"
        if self.start.startswith(tuple(_NOT_READ)) or "\0" in self.head:
            return "other"
        text = self.head.lstrip()[:200]
        if text[:1] in ("[", "{") and text[1:].lstrip()[:1] in ("[", "{", '"', "]", "}", ""):
            return "json"  # a sheet's title may start with a bracket too
        return "xml" if text[:1] == "<" and (text[1:2] in "?!" or (">" in text and "</" in self.head)) else "sheet"

    @lazy
    def unusual_bytes(self) -> bytes:
        """The first lines that are not plain ASCII. Only they can show the encoding."""
        stream = self.open()
        return next((lines for lines in iter(lambda: _whole_lines(stream), b"") if not lines.isascii()), b"")

    @lazy
    def text_encoding(self) -> str:
        encoding = self.encoding or _detect(self.start if self.kind == "json" else self.unusual_bytes)
        return "utf-8" if encoding == "utf-8-sig" else encoding

    @contextmanager
    def lines(self) -> Iterator[io.TextIOWrapper]:
        """The text as a stream, with its line endings as they are."""
        if self.kind in ("other", "workbook", "parquet"):
            raise self.not_read()
        try:
            yield io.TextIOWrapper(self.open(), "utf-8-sig" if self.is_utf8 else self.text_encoding, newline="")
        except UnicodeError:
            raise self.wrong_encoding() from None

    @property
    def is_utf8(self) -> bool:
        return self.text_encoding == "utf-8"

    def text(self) -> str:
        with self.lines() as lines:
            return lines.read()

    def utf8(self) -> memoryview:
        """Return the whole text as UTF-8, with no byte order mark."""
        if not self.is_utf8:
            return memoryview(self.text().removeprefix("\ufeff").encode(errors="replace"))
        return self.whole()[3 if self.start.startswith(b"\xef\xbb\xbf") else 0 :]

    def json(self, kind: type[T]) -> T:
        with self.parsing():
            return msgspec.json.decode(self.utf8(), type=kind)

    @contextmanager
    def parsing(self, place: str = "") -> Iterator[None]:
        """Refuses JSON that is not valid, or not of the type asked for."""
        try:
            yield
        except msgspec.ValidationError as error:
            raise bad_file(f"{self.title}{place} does not have the form expected: {str(error)[:200]}.") from None
        except (msgspec.DecodeError, RecursionError) as error:
            advice = " NaN is not JSON: write null." if "NaN" in self.head else ""
            raise bad_file(f"{self.title}{place} is not valid JSON: {str(error)[:200]}.{advice}") from None
        except UnicodeError:
            raise self.wrong_encoding() from None

    def not_read(self) -> Refusal:
        what = next((what for start, what in _NOT_READ.items() if self.start.startswith(start)), None)
        if self.kind == "xml":
            what = "a web page or XML"
        return _not_read(self, what or "not text in a known encoding")

    def wrong_encoding(self) -> Refusal:
        others = [name for name in CODE_PAGES if name != self.text_encoding and _decodes(self.unusual_bytes, name)]
        choices = tuple(Choice(f"{CODE_PAGES[name]} ({name})", {"encoding": name}) for name in others[:8])
        message = f"{self.title} is not all {self.text_encoding} text. Set `encoding`, or save it as UTF-8."
        return Refusal([Problem("/file", "invalid_file", message, choices=choices or None)])

    def spelling(self, levels: list[Any]) -> "Upload":
        """Read the file in the code page that spells the most levels, since bytes cannot tell code pages apart."""
        words = [level.casefold() for level in levels if type(level) is str and not level.isascii()]
        if self.encoding or not words or self.kind != "sheet" or self.text_encoding.startswith("utf"):
            return self

        def n_spelt(encoding: str) -> int:
            return sum(map(self.unusual_bytes.decode(encoding, "replace").casefold().__contains__, words))

        return replace(self, encoding=max([self.text_encoding, *CODE_PAGES], key=n_spelt))


def _whole_lines(stream: BinaryIO) -> bytes:
    return stream.read(_HEAD_BYTES) + stream.readline(_HEAD_BYTES)


def _detect(sample: bytes) -> str:
    if sample.isascii():
        return "utf-8"
    import chardet

    if b"\0" not in sample:  # a sheet's few words, each once, show its language better than all its rows do
        sample = b" ".join(cell for cell in dict.fromkeys(re.split(rb'[,;"\t\r\n]', sample)) if not cell.isascii())
    name = chardet.detect(sample, max_bytes=len(sample), include_encodings=_DETECTED)["encoding"]
    return codecs.lookup(name or "utf-8").name


def _decodes(sample: bytes, encoding: str) -> bool:
    return "\ufffd" not in sample.decode(encoding, "replace")


def _not_read(file: Upload, what: str) -> Refusal:
    return bad_file(f"{file.title} is {what}, which is not read. Send CSV, JSON, a workbook, Parquet or a zip of them.")


def _stream(content: bytes | memoryview) -> BinaryIO:
    """Open bytes without a copy. BytesIO would make one of a view, so it gets the bytes behind the view."""
    whole = getattr(content, "obj", content)
    return io.BytesIO(whole if len(whole) == len(content) else content)


class _Unpacking(io.RawIOBase):
    def __init__(self, file: Upload, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> None:
        self._file = file
        with _refusing_damage(file):
            # Only these two methods can be read a bounded amount at a time.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise NotImplementedError
            self._stream = archive.open(entry)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _refusing_damage(self._file):
            part = self._stream.read(min(len(buffer), 2**20))
        buffer[: len(part)] = part
        return len(part)


@contextmanager
def _refusing_damage(file: Upload) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, LookupError, EOFError, OverflowError, OSError):
        raise bad_file(f"{file.title}: the zip is damaged, encrypted or not packed with deflate.") from None


def check_file_count(count: int, what: str = "files") -> None:
    check_limit("files", count, what, "Send one long sheet instead.", "/file", 413)


def check_unpacked_size(size: int, packed_size: int) -> None:
    """Refuse too many bytes; and a small file that would swell, by more than ratings ever do, into a large one."""
    check_limit("unpacked_bytes", size, "bytes once unpacked", SEND_LESS, "/file", 413)
    if size > _HARMLESS_BYTES:
        remedy = "Send the ratings as plain CSV, without the texts that repeat."
        check_limit("swelling", size / packed_size, "times as many bytes once unpacked", remedy, "/file", 413)


def members(file: Upload) -> list[Upload]:
    """Return the files in a zip, or the parts of a workbook."""
    if not file.start.startswith(_ZIP):
        return []
    stream = _stream(file.whole())
    with _refusing_damage(file):
        archive = zipfile.ZipFile(stream)
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    check_unpacked_size(sum(entry.file_size for entry in entries), file.size)
    return [Upload(entry.filename, b"", file.encoding, (archive, entry), file.stem) for entry in entries]


def unpacked(uploads: list[Upload]) -> list[Upload]:
    """With each zip replaced by its files. A workbook is a zip too, and stays whole."""
    files = [file for upload in uploads for file in _files_in(upload)]
    # Label maps and brat have a file or two for each subject and rater, so in a zip 100 of those count as one.
    small = (".png", ".ann", ".txt") if any(file.suffix == ".ann" for file in files) else (".png",)
    n_small = sum(file.suffix in small for file in files if file.member)
    check_file_count(len(files) - n_small + n_small // 100)
    check_unpacked_size(sum(file.size for file in files if file.member), sum(file.size for file in uploads))
    return files


def _files_in(upload: Upload) -> list[Upload]:
    inside = members(upload)
    names = {file.name for file in inside}
    for name in names & _ZIPS_NOT_READ.keys():
        raise _not_read(upload, _ZIPS_NOT_READ[name])
    if not inside or "xl/workbook.xml" in names or {"mimetype", "content.xml"} <= names:
        return [upload]
    return [file for file in inside if not PurePosixPath(file.name).name.startswith((".", "~$"))]
