"""Every request goes to a server that the test runs."""

import gzip
import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from erica_plugins.experiments.downloads.catalogue import PUBLIC
from erica_plugins.experiments.downloads.fetching import published_name

MRPC = b"Quality\t#1 ID\t#2 ID\n1\t1\t2\n0\t3\t4\n"
SPLITS = "# Splits\n\nNot 2_x.\n\n## dev\n\n  * 3_x\n  * 9_x\n\n## train\n\n  * 1_x\n  * 2_x\n"


def zipped(names):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, SPLITS if name.endswith("splits.md") else "content")
    return content.getvalue()


def published(name):
    files = {}
    for download in PUBLIC[name].downloads:
        names = [p.replace("*", f"{n}_x") for p in download.members for n in (1, 2, 3)]
        content = zipped([*names, "../outside.txt"]) if names else b"content"
        file = published_name(download)
        files[file] = gzip.compress(content) if file.endswith(".gz") else content
    lists = {"train.ids": b"1_a.tsv\n", "dev.ids": b"2_b.tsv\n", "test.ids": b"3_c.tsv\n"}
    return files | lists | {"msr_paraphrase_train.txt": MRPC, "mrpc_dev_ids.tsv": b"3\t4\n"}


@pytest.fixture
def download(allennlp, tmp_path):
    served = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if (content := served["files"].get(self.path[1:])) is None:
                return self.send_error(404)
            self.send_response(200)
            for header in ({"Content-Length": len(content)} | served["headers"]).items():
                self.send_header(*header)
            self.end_headers()
            return self.wfile.write(content)

    def run(name, files, *options, **headers):
        served.update(files=files, headers={k.replace("_", "-"): v for k, v in headers.items()})
        mirror = f"http://127.0.0.1:{server.server_port}"
        allennlp("download-data", name, "--output", tmp_path, "--mirror", mirror, *options)
        found = (path for path in tmp_path.rglob("*") if path.is_file())
        return {str(path.relative_to(tmp_path / name)): path.read_bytes() for path in found}

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield run
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "file", "content"),
    [
        ("docred", "train.json", b"content"),
        ("redocred", "rel_info.json", b"content"),
        ("semeval", "TRAIN_FILE.TXT", b"content"),
        ("wiki80", "train.txt", b"content"),
        ("wiki80", "test.txt", b"content"),
        ("wikihop", "1_x.json", b"content"),
        ("glue", "MRPC/dev.tsv", b"Quality\t#1 ID\t#2 ID\n0\t3\t4\n"),
        ("gap", "gap-validation.tsv", b"content"),
        ("litbank", "dev/2_x.conll", b"content"),
        ("gum", "dev/3_x.conll", b"content"),
        ("gum", "train/2_x.conll", b"content"),
    ],
)
def test_a_set_is_laid_out_for_its_config(name, file, content, download):
    files = download(name, published(name))
    assert files[file] == content and "outside.txt" not in files
    with pytest.raises(SystemExit, match="exists and is not an empty folder"):
        download(name, {})


@pytest.mark.parametrize(
    ("change", "headers", "message"),
    [
        ({"dev.json.gz": None}, {}, r"dev\.json\.gz: the server answers 404"),
        ({"dev.json.gz": gzip.compress(b"content")[:-9]}, {}, "damaged or cut off"),
        ({}, {"Content_Length": 999}, "the download failed"),
        ({}, {"Content_Type": "text/html"}, "sent a web page"),
    ],
)
def test_a_failed_download_leaves_nothing(change, headers, message, download, tmp_path):
    with pytest.raises(SystemExit, match=message):
        download("docred", published("docred") | change, **headers)
    assert list(tmp_path.iterdir()) == []


def test_a_licensed_set_says_where_to_get_it(download):
    with pytest.raises(SystemExit, match="Linguistic Data Consortium, as LDC2018T24"):
        download("tacred", {})


def test_the_hashes_of_one_download_check_the_next(download, tmp_path, tmp_path_factory):
    files = published("gap")
    earlier = tmp_path_factory.mktemp("earlier") / "gap"
    expected = download("gap", files)
    assert (
        f"{hashlib.sha256(b'content').hexdigest()}  gap-test.tsv\n"
        in expected["SHA256SUMS"].decode()
    )
    hashes = (tmp_path / "gap").rename(earlier) / "SHA256SUMS"
    with pytest.raises(SystemExit, match=r"gap-test\.tsv: SHA256 hash .* does not match"):
        download("gap", files | {"gap-test.tsv": b"changed"}, "--hashes", hashes)
    with pytest.raises(SystemExit, match=r"SHA256SUMS: has no hash for train_0\.01\.txt"):
        download("wiki80", published("wiki80"), "--hashes", hashes)
    assert download("gap", files, "--hashes", hashes) == expected
