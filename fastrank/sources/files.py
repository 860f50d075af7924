"""The bytes of a file, a URL or standard input, and those bytes as text."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from typing import IO, Any

import charset_normalizer

from fastrank.base.errors import InputError
from fastrank.base.paths import is_url
from fastrank.base.wording import some

MAX_BYTES = 2**31
MAX_LINE_BYTES = 100_000
ZIP_MARK = b"PK\x03\x04"
_LONE_RETURN = re.compile(rb"\r(?![\r\n])")
_CHUNK = 2**22
_TIMEOUT_SECONDS = 30


def load(location: str | IO[Any], name: str) -> bytes:
    """Everything in a path, a URL, "-" or an open file, with gzip or a zip of one file undone."""
    try:
        if not isinstance(location, str):
            data = _drain(location, name)
        elif location == "-":
            data = _drain(sys.stdin.buffer, name)
        elif is_url(location):
            data = _download(location)
        else:
            with open(os.path.expanduser(location), "rb") as file:
                size = os.fstat(file.fileno()).st_size  # 0 for a pipe
                check_bytes(size, name)
                data = file.read() if size else _drain(file, name)
        if data.startswith(b"\x1f\x8b"):
            data = _unpack(data, name)
        if data.startswith(ZIP_MARK):
            data = _unzip(data, name)
    except InputError:
        raise
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"cannot read {name}: the gzip data is damaged or cut short") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', '') or error}") from None
    return data


def as_utf8(data: bytes, name: str) -> bytes:
    """Text in UTF-8, with no BOM, whose lines end in a line feed."""
    # With a one-byte sample, what decides is which encoding decodes the whole file. Scoring how
    # much it looks like prose would misjudge tables.
    match = charset_normalizer.from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    text = None if match is None else data if match.encoding == "utf_8" else match.output()
    if text is None or b"\0" in text:
        raise InputError(
            f"{name} is a binary file, or text that is not in UTF-8, UTF-16 or Windows-1252"
        )
    text = text.removeprefix(codecs.BOM_UTF8)
    if b"\r" in text and _LONE_RETURN.search(text):
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text


def _download(url: str) -> bytes:
    import http.client
    import urllib.error
    import urllib.parse
    import urllib.request

    # As a browser does: escape spaces and accents, and leave alone what is escaped already.
    scheme, host, *rest = urllib.parse.urlsplit(url.strip())
    escaped = (urllib.parse.quote(part, safe="%/:=&?~+!$,;'@()*[]") for part in rest)
    address = urllib.parse.urlunsplit((scheme, host.encode("idna").decode(), *escaped))
    try:
        request = urllib.request.Request(address, headers={"User-Agent": "fastrank"})
        with urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
            check_bytes(getattr(response, "length", None) or 0, url)
            data = _drain(response, url)
            if getattr(response, "length", None):
                raise InputError(f"cannot read {url}: the download was cut short")
            return data
    except urllib.error.HTTPError as error:
        error.close()
        raise InputError(f"cannot read {url}: HTTP {error.code} {error.reason}") from None
    except (urllib.error.URLError, http.client.HTTPException) as error:
        raise InputError(f"cannot read {url}: {getattr(error, 'reason', error)}") from None


def _unpack(packed: bytes, name: str) -> bytes:
    stream, kept = gzip.GzipFile(fileobj=io.BytesIO(packed)), io.BytesIO()
    while kept.tell() < MAX_BYTES // 8:
        if not kept.write(stream.read(_CHUNK)):
            return kept.getvalue()
    kept.close()  # so large a file is measured before it is kept
    while stream.read(_CHUNK):
        check_bytes(stream.tell(), name)
    stream.seek(0)
    return _drain(stream, name)


def _unzip(packed: bytes, name: str) -> bytes:
    """The archive's one file. A spreadsheet is a zip too, and comes back as it is."""
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()), name)
            inside = archive.namelist()
            if "[Content_Types].xml" in inside or "mimetype" in inside:
                return packed
            inside = [each for each in inside if not re.search(r"/$|(^|/)(\.|__MACOSX)", each)]
            if len(inside) != 1:
                raise InputError(
                    f"{name} holds {some(inside) or 'nothing'}; unpack the file to read"
                )
            with archive.open(inside[0]) as file:
                return _drain(file, name)
    except (zipfile.BadZipFile, RuntimeError, EOFError, zlib.error) as error:
        raise InputError(f"{name} is not a readable spreadsheet or zip file: {error}") from None


def _drain(stream: Any, name: str) -> bytes:
    kept = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        kept.write(chunk.encode() if isinstance(chunk, str) else chunk)
        check_bytes(kept.tell(), name)
    return kept.getvalue()


def check_bytes(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} is past the limit of {MAX_BYTES:,} bytes")


def check_lines(text: bytes, name: str) -> None:
    start = 0
    while len(text) - start > MAX_LINE_BYTES:
        end = text.rfind(b"\n", start, start + MAX_LINE_BYTES + 1)
        if end < 0:
            line = text.count(b"\n", 0, start) + 1
            raise InputError(f"{name}, line {line}: longer than {MAX_LINE_BYTES:,} bytes")
        start = end + 1
