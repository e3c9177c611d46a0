"""Downloads a data set into a folder, whole or not at all."""

import gzip
import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO
from urllib.parse import urlsplit

import requests

from erica_plugins.archives.packing import MAX_UNPACKED_BYTES
from erica_plugins.errors import InputError, located
from erica_plugins.experiments.downloads.catalogue import DataSet, Download
from erica_plugins.files import StrPath, check_new_folder, open_text, replacing

HASHES = "SHA256SUMS"
"""In a fetched folder, the hash of each file as it was published."""

_TIMEOUT_SECONDS = 60
_BLOCK_BYTES = 2**20


def fetch(
    data: DataSet, folder: Path, mirror: str | None = None, hashes: StrPath | None = None
) -> None:
    """A `mirror` serves each file under its `published_name`. `hashes` is an earlier `HASHES`."""
    import pooch

    check_new_folder(folder)
    known = _read_hashes(hashes, data) if hashes else {}
    folder.parent.mkdir(parents=True, exist_ok=True)
    with replacing(folder) as draft, TemporaryDirectory(dir=draft.parent) as scratch:
        draft.mkdir()
        lines = []
        for download in data.downloads:
            name = published_name(download)
            url = f"{mirror.rstrip('/')}/{name}" if mirror else download.url
            with located(url):
                received = _receive(url, Path(scratch, name), known.get(name))
                try:
                    _unpack(download, received, draft)
                except (zipfile.BadZipFile, gzip.BadGzipFile, EOFError, zlib.error) as error:
                    raise InputError(f"the file is damaged or cut off ({error})") from None
            lines.append(f"{pooch.file_hash(str(received))}  {name}\n")
            received.unlink()
        (draft / HASHES).write_text("".join(lines), encoding="utf-8")
        if data.arrange:
            data.arrange(draft)


def published_name(download: Download) -> str:
    return download.name if download.members else PurePosixPath(urlsplit(download.url).path).name


def _read_hashes(path: StrPath, data: DataSet) -> dict[str, str]:
    with open_text(path) as file:
        known = {words[-1].lstrip("*"): words[0] for line in file if (words := line.split())}
    for name in map(published_name, data.downloads):
        if name not in known:
            raise InputError(f"{path}: has no hash for {name}")
    return known


def _receive(url: str, path: Path, known_hash: str | None) -> Path:
    import pooch

    downloader = pooch.HTTPDownloader(
        progressbar=True,
        chunk_size=_BLOCK_BYTES,
        timeout=_TIMEOUT_SECONDS,
        hooks={"response": _check_response},
    )
    pooch.get_logger().setLevel("WARNING")  # Its advice on hashes is for programmers.
    try:
        return Path(pooch.retrieve(url, known_hash, path.name, path.parent, downloader=downloader))
    except requests.RequestException as error:
        raise InputError(f"the download failed ({error})") from None
    except ValueError as error:
        raise InputError(str(error)) from None


def _check_response(response: requests.Response, **_: object) -> None:
    if not response.ok:
        raise InputError(f"the server answers {response.status_code} {response.reason}")
    is_page = response.headers.get("Content-Type", "").startswith("text/html")
    if is_page and not response.is_redirect:
        raise InputError("the server sent a web page, not the file; open it in a browser")


def _unpack(download: Download, received: Path, folder: Path) -> None:
    if not download.members:
        is_packed = published_name(download).endswith(".gz") and not download.name.endswith(".gz")
        with gzip.open(received) if is_packed else received.open("rb") as file:
            _copy(file, folder / download.name)  # type: ignore[arg-type]
        return
    with zipfile.ZipFile(received) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"unpacks to more than {MAX_UNPACKED_BYTES:,} bytes")
        for pattern, subfolder in download.members.items():
            paths = map(PurePosixPath, archive.namelist())
            wanted = [path for path in paths if path.match(pattern) and path.name[0] != "."]
            if not wanted:
                raise InputError(f"holds no {pattern}")
            for path in wanted:
                with archive.open(str(path)) as file:
                    _copy(file, folder / subfolder / path.name)


def _copy(source: IO[bytes], target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    with target.open("wb") as file:
        shutil.copyfileobj(source, file)
