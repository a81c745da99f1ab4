"""Entries of COCO's archive by name, from a made-up archive that is served on loopback."""

import hashlib
import io
import json
import subprocess
import sys
import tarfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pandas as pd
import pytest
from kedro.io import DatasetError

from bbselect.assessment.run_table import gather_runs
from bbselect.datasets.result_folders import ResultFoldersDataset
from bbselect.reports.benchmarking.loaded_section import loaded_section
from bbselect.workflow import coco_archive

INDEX = "coco_archive_definition.txt"
ENTRIES = [
    "bbob/2009/BIPOP-CMA-ES_one_noiseless.tgz",
    "bbob/2009/GA_two_noiseless.tgz",
    "bbob/2010/IPOP-CMA-ES_one_noiseless.tar.gz",
    "bbob/2012/BIPOPaCMA_three_noiseless.tgz",
    "bbob/2015-CEC/GA_two_noiseless.tgz",
    "bbob/2020/(1+1) ES.tgz",
    "bbob-noisy/2009/BIPOP-CMA-ES_one_noisy.tgz",
]
COCOPP_MATCHES = """
import json, sys
from bbselect.formats.cocopp import import_offline
archive = import_offline().archiving.COCODataArchive(sys.argv[1])
found = [archive.get_extended([name], remote=False) for name in sys.argv[2:]]
print(json.dumps([[archive._name(path) for path in paths] for paths in found]))
"""


def old_logs(function=1, runs="1:90|4.5e-001, 1:40|-8.6e-010", name="PUT ALGORITHM NAME"):
    """Two runs as MATLAB logged them on Windows in 2009: only the .tdat file has their ends."""
    stem = f"data_f{function}/bbobexp_f{function}_DIM2"
    data_file = stem.replace("/", "\\")
    start = "% function evaluation | noise-free fitness - Fopt\n1 +7.0e+001 +7.0e+001 0 0\n"
    solved = f"{start}40 +9.1e-009 +9.1e-009 0 0\n"
    files = {
        f"bbobexp_f{function}.info": f"funcId = {function}, DIM = 2, Precision = 1.000e-008, "
        f"algId = '{name}'\n% settings\n{data_file}.dat, {runs}",
        f"{stem}.dat": f"{start}30 +5.0e-001 +5.0e-001 0 0\n{solved}",
        f"{stem}.tdat": f"{start}90 +3.0e+000 +4.5e-001 0 0\n{solved}",
    }
    return {name: text.replace("\n", "\r\n") for name, text in files.items()}


class Archive:
    def __init__(self, folder):
        self.folder, self.requests, self.checksums = folder, [], {}
        for entry in ENTRIES:
            self.publish(entry, old_logs(101 if "noisy" in entry else 1))

    def publish(self, entry, files):
        (file := self.folder / entry).parent.mkdir(parents=True, exist_ok=True)
        with tarfile.open(file, "w:gz") as packed:
            for name, text in files.items():
                member = tarfile.TarInfo(f"results/{name}")
                member.size = len(text)
                packed.addfile(member, io.BytesIO(text.encode()))
        self.checksums[entry] = hashlib.sha256(file.read_bytes()).hexdigest()
        rows = [(name, checksum, 1) for name, checksum in self.checksums.items()]
        (self.folder / INDEX).write_text(repr(rows))

    def dataset(self, *names):
        return ResultFoldersDataset(names, archive=self.url)

    def load(self, *names):
        return self.dataset(*names).load()

    def entries(self, name):
        return [source.split(": ")[1] for source in self.load(name)["source"].unique()]


@pytest.fixture
def archive(tmp_path, monkeypatch):
    served = Archive(tmp_path / "served")

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            served.requests.append(self.path.removeprefix("/"))

    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(coco_archive, "user_cache_path", lambda _: tmp_path / "cache")
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=served.folder)) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        served.url, served.server = f"http://127.0.0.1:{server.server_port}", server
        yield served
        server.shutdown()


def cached(tmp_path):
    return sorted(file.name for file in (tmp_path / "cache").rglob("*") if file.is_file())


def test_entries_are_downloaded_once_and_then_load_offline(archive):
    assert archive.dataset("2009/GA").dependencies().content() is None
    assert archive.requests == []
    runs = archive.load("2009/GA", "bipop!", "bbob/2009/BIPOP")
    assert archive.requests == [INDEX, ENTRIES[1], ENTRIES[0]]
    assert runs[["algorithm", "evaluations", "hit_+0.0"]].to_numpy().tolist() == [
        [name, *run] for name in ("GA_two", "BIPOP-CMA-ES_one") for run in ((90, 30), (40, 40))
    ]
    archive.server.shutdown()
    archive.server.server_close()
    pd.testing.assert_frame_equal(archive.load("2009/GA", "bipop!"), runs)
    before = archive.dataset("2009/GA").dependencies().content()
    assert archive.dataset("bipop!").dependencies().has_changed_since(before)
    assert not archive.dataset("GA_!").dependencies().has_changed_since(before)
    with pytest.raises(DatasetError, match=r"Cannot download .*2010/IPOP.* not yet in"):
        archive.load("2010/ipop!")


def test_names_mean_what_they_mean_to_cocopp(archive):
    names = ["2009/GA", "bipop!", "2010/ipop!", "bipop*", "2009/*", "bbob/.*cma-es", "2020/(1+1)"]
    names += ["noisy/2009/bipop", "2015-CEC/ga", ENTRIES[2]]
    command = [sys.executable, "-c", COCOPP_MATCHES, archive.folder, *names]
    printed = subprocess.run(command, cwd=archive.folder, check=True, capture_output=True).stdout
    assert list(map(archive.entries, names)) == json.loads(printed.splitlines()[-1])


def test_no_entry_is_downloaded_until_all_names_are_clear(archive):
    with pytest.raises(DatasetError, match="matches 2 entries") as error:
        archive.load("2009/GA", "2009/bipop")
    assert str(error.value).split("\n  ")[1:] == [ENTRIES[0], ENTRIES[-1]]
    with pytest.raises(DatasetError, match="nor does it match an entry"):
        archive.load("2009/GA", "simplex!")
    assert archive.requests == [INDEX]


@pytest.mark.parametrize(
    ("existing", "name", "hint"),
    [
        ("exdata", "bipop", "write bipop!"),
        ("exdata", "exdta", "Did you mean exdata"),
        ("exdata", "exdta/GA", ""),
        ("exdata", "bbob/GA", ""),
        ("exdata", "./2009/GA", ""),
        ("exdata", "*", "Patterns"),
        ("exdata", "*.tgz", "Patterns"),
        ("exdata", "exdta*", "Patterns"),
        ("exdata", "exdta/GA*", "Patterns"),
        ("bipop1", "bipop*", "Patterns"),
        ("2009/GA1", "2009/GA", "Did you mean 2009/GA1"),
        ("2010/GA", "2009/GA", "write 2009/GA!"),
        ("bbob/2010", "bbob/2009/GA", ""),
    ],
)
def test_a_mistyped_folder_never_reaches_the_archive(archive, tmp_path, existing, name, hint):
    (tmp_path / "work" / existing).mkdir(parents=True)
    with pytest.raises(DatasetError, match=f"does not exist.*{hint}"):
        archive.load("ipop!", name)
    assert archive.requests == []


def test_a_local_folder_comes_before_an_entry_and_is_kept_apart_from_one(archive, tmp_path):
    for name, text in old_logs(name="GA_two").items():
        (file := tmp_path / "work/2009/GA" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    assert set(archive.load("2009/GA")["source"]) == {"2009/GA"}
    assert archive.requests == []
    assert archive.load("2009/GA", "2009/GA!")["algorithm"].nunique() == 2
    assert archive.load("GA_two*")["algorithm"].nunique() == 2


def test_without_an_address_every_name_is_a_path(archive):
    with pytest.raises(DatasetError, match=r"does not exist\.$"):
        ResultFoldersDataset("bipop!").load()


def test_a_bad_download_is_not_kept_and_a_damaged_copy_is_replaced(archive, tmp_path):
    content = (file := archive.folder / ENTRIES[1]).read_bytes()
    file.write_bytes(content[:-1])
    with pytest.raises(DatasetError, match="wrong checksum"):
        archive.load("2009/GA")
    assert cached(tmp_path) == [INDEX]
    file.write_bytes(content)
    runs = archive.load("2009/GA")
    next((tmp_path / "cache").rglob(file.name)).write_bytes(b"damaged")
    pd.testing.assert_frame_equal(archive.load("2009/GA"), runs)


@pytest.mark.parametrize("text", ["<html>Please log in</html>", "", "[1]", "[('../GA.tgz', '0')]"])
def test_a_page_that_is_no_index_is_not_kept(archive, tmp_path, text):
    (archive.folder / INDEX).write_text(text)
    with pytest.raises(DatasetError, match="is not the index"):
        archive.load("GA!")
    assert cached(tmp_path) == []


@pytest.mark.parametrize(
    ("runs", "instances"),
    [
        ("1, 2:40|-8.6e-010", [1, 2]),  # an unfinished run
        ("1:90|4.5e-001, 2\n:40|-8.6e-010, 5\n", [1, 2]),  # a broken line
        ("1:90|4.5e-001, 2:41|-8.6e-010", [1, 2]),  # more evaluations than the data has
        ("1:90|4.5e-001", [-1, -1]),  # a run that the index lacks
    ],
)
def test_flaws_of_a_published_index_lose_no_run(archive, runs, instances):
    extras = {"empty.info": "", "old/bbobexp_f1_DIM3.dat": "% unlisted\n1 1 1 0 0\n"}
    archive.publish(ENTRIES[1], old_logs(runs=runs) | old_logs(2, name="other") | extras)
    loaded = archive.load("2009/GA")
    assert loaded["algorithm"].tolist() == ["GA_two"] * 4
    assert loaded["instance"][:2].tolist() == instances
    assert loaded["hit_+0.0"].tolist() == [30, 40] * 2
    assert loaded["evaluations"][0] == 90


def test_a_published_data_file_that_is_missing_costs_only_its_own_runs(archive, caplog):
    files = old_logs() | {name: text for name, text in old_logs(9).items() if ".info" in name}
    unlisted = {name: text for name, text in old_logs(8).items() if ".info" not in name}
    archive.publish(ENTRIES[1], files | unlisted)
    loaded = archive.load("2009/GA")
    assert set(loaded["function"]) == {1}
    table, *_ = loaded_section(gather_runs(pd.DataFrame(), loaded)).blocks
    for text in caplog.text, table.cells[0][-1]:
        assert "unlisted files bbobexp_f8_DIM2.dat, bbobexp_f9_DIM2.dat" in text
