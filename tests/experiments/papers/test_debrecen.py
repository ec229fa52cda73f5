"""The download is tried only against a server on this machine's loopback address."""

import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from scratchforest import InputError
from scratchforest.experiments.papers import debrecen


def arff(n_class_0=540):
    """A made-up file of Debrecen's shape."""
    values = np.random.default_rng(0).integers(0, 50, size=(1151, 19))
    header = [
        "@relation dr",
        *(f"@attribute {j} numeric" for j in range(19)),
        "@attribute Class {0,1}",
        "@data",
    ]
    rows = [",".join(map(str, [*row, int(i >= n_class_0)])) for i, row in enumerate(values)]
    return "\n".join(header + rows)


def zipped(text, name=debrecen.MEMBER):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
    return content.getvalue()


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """Answers with its `status` and `content`, or says nothing if that is None."""
    ended = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.n_requests += 1
            if served.content is None:
                ended.wait()
                return
            self.send_response(served.status)
            self.end_headers()
            self.wfile.write(served.content)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.status, served.content, served.n_requests = 200, zipped(arff()), 0
        monkeypatch.setattr(debrecen, "URL", f"http://127.0.0.1:{served.server_port}/debrecen.zip")
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        threading.Thread(target=served.serve_forever, args=(0.01,)).start()
        yield served
        ended.set()
        served.shutdown()


def test_nothing_is_fetched_unless_asked(server, tmp_path):
    assert debrecen.load_debrecen() is None and debrecen.load_debrecen(tmp_path) is None
    assert server.n_requests == 0


def test_a_download_is_kept(server):
    data = debrecen.load_debrecen(download=True)
    assert (data.name, data.X.shape, data.class_counts()) == ("debrecen", (1151, 19), {0: 611, 1: 540})
    assert debrecen.load_debrecen(download=True).X.shape == debrecen.load_debrecen().X.shape
    assert server.n_requests == 1


def test_a_file_in_the_folder_comes_first(server, tmp_path):
    (tmp_path / debrecen.MEMBER).write_text(arff(), encoding="utf-8")
    from_arff = debrecen.load_debrecen(tmp_path, download=True)
    names = ",".join([f"c{j}" for j in range(19)] + ["class"])
    (tmp_path / debrecen.MEMBER).unlink()
    (tmp_path / "debrecen.csv").write_text(names + arff().partition("@data")[2], encoding="utf-8")
    from_csv = debrecen.load_debrecen(tmp_path, download=True)
    assert np.array_equal(from_arff.X, from_csv.X) and np.array_equal(from_arff.y, from_csv.y)
    assert server.n_requests == 0


def test_a_wrong_folder_or_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a folder"):
        debrecen.load_debrecen(tmp_path / "absent")
    (tmp_path / debrecen.MEMBER).write_text(arff(500), encoding="utf-8")
    with pytest.raises(InputError, match=r"not the Debrecen set.*\[500, 651\]"):
        debrecen.load_debrecen(tmp_path)


@pytest.mark.parametrize(
    ("status", "content", "cause"),
    [
        (404, b"", "404"),
        (200, b"<html>Moved</html>", "not a zip file"),
        (200, zipped(arff(), "other.arff"), "no item named"),
        (200, zipped(arff(500)), "not the Debrecen set"),
        (200, b"0" * 100_001, "larger than"),
        (200, zipped("0" * 100_001), "larger than"),
        (200, None, "timed out"),
    ],
    ids=["absent", "page", "other member", "other data", "large", "large inside", "silent"],
)
def test_a_bad_download_is_refused_and_not_kept(server, monkeypatch, status, content, cause):
    server.status, server.content = status, content
    monkeypatch.setattr(debrecen, "MOST_BYTES", 100_000)
    monkeypatch.setattr(debrecen, "MOST_SECONDS", 0.1 if content is None else 30)
    with pytest.raises(InputError, match=cause):
        debrecen.load_debrecen(download=True)
    assert debrecen.find_debrecen() is None
