"""Downloads a data set into a folder, whole or not at all."""

import gzip
import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.parse import urlsplit

import requests
from tqdm import tqdm

from erica_plugins.archives.packing import MAX_UNPACKED_BYTES
from erica_plugins.errors import InputError, located
from erica_plugins.experiments.downloads.catalogue import DataSet, Download
from erica_plugins.files import check_new_folder, replacing

_TIMEOUT_SECONDS = 60
_BLOCK_BYTES = 2**20


def fetch(data: DataSet, folder: Path, mirror: str | None = None) -> None:
    """A `mirror` serves each file under its `published_name`."""
    check_new_folder(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with replacing(folder) as draft:
        draft.mkdir()
        received = draft.with_name(f"{draft.name}.part")
        for download in data.downloads:
            name = published_name(download)
            url = f"{mirror.rstrip('/')}/{name}" if mirror else download.url
            with located(url):
                _receive(url, received, name)
                try:
                    _unpack(download, received, draft)
                except (zipfile.BadZipFile, gzip.BadGzipFile, EOFError, zlib.error) as error:
                    raise InputError(f"the file is damaged or cut off ({error})") from None
        if data.arrange:
            data.arrange(draft)


def published_name(download: Download) -> str:
    return download.name if download.members else PurePosixPath(urlsplit(download.url).path).name


def _receive(url: str, path: Path, name: str) -> None:
    try:
        with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response:
            if not response.ok:
                raise InputError(f"the server answers {response.status_code} {response.reason}")
            if response.headers.get("Content-Type", "").startswith("text/html"):
                raise InputError("the server sent a web page, not the file; open it in a browser")
            size = int(response.headers.get("Content-Length", 0)) or None
            with (
                path.open("wb") as file,
                tqdm(desc=name, total=size, unit="B", unit_scale=True) as bar,
            ):
                for block in response.iter_content(_BLOCK_BYTES):
                    bar.update(file.write(block))
    except requests.RequestException as error:
        raise InputError(f"the download failed ({error})") from None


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
