"""A packed file gives what its folder gives, or a message that names it."""

import os
import shutil
import tarfile
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest

from bbselect.datasets.result_folders import ResultFoldersDataset
from bbselect.errors import InputError
from bbselect.formats.logs.folders import read_result_folders
from tests.formats.logs import FAST, SLOW, final_erts, log_coco, log_ioh

FORMATS = {".tgz": "gztar", ".tar.gz": "gztar", ".tar": "tar", ".tar.xz": "xztar", ".ZIP": "zip"}


def pack(folder, suffix, top=True):
    """`top` says whether the packed file holds the folder itself, or only its content."""
    root, base = (folder.parent, folder.name) if top else (folder, ".")
    made = shutil.make_archive(f"{folder}-packing", FORMATS[suffix], root, base)
    return Path(made).rename(f"{folder}{suffix}")


def read(*paths):
    return read_result_folders(*paths).drop(columns="source")


def zip_of(file, members):
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@pytest.mark.parametrize("log", [log_coco, log_ioh])
@pytest.mark.parametrize("top", [True, False])
@pytest.mark.parametrize("suffix", FORMATS)
def test_packed_folders_give_the_same_runs_and_names(tmp_path, log, top, suffix):
    paces = {"fast": FAST, "slow": SLOW, "own_batch1of2": 0.5, "own_batch2of2": 0.5}
    for name, pace in paces.items():
        log(tmp_path / name, pace)
    expected = read(*(tmp_path / name for name in paces))
    packed = [pack(tmp_path / name, suffix, top) for name in sorted(paces)]
    for name in paces:
        shutil.rmtree(tmp_path / name)
    pd.testing.assert_frame_equal(read(*packed, packed[0]), expected)
    assert expected["algorithm"].nunique() == 3
    assert sorted(tmp_path.iterdir()) == packed


def test_files_that_differ_only_in_their_suffix_are_not_pooled(tmp_path):
    listed = []
    for pace, suffix in (FAST, ".tgz"), (SLOW, ".ZIP"), (0.5, None):
        shutil.rmtree(tmp_path / "run", ignore_errors=True)
        log_coco(tmp_path / "run", pace, "mine")
        listed.append(pack(tmp_path / "run", suffix) if suffix else tmp_path / "run")
    assert len(final_erts(read(*listed))) == 3


def test_zip_files_of_macos_and_windows(tmp_path):
    log_coco(tmp_path / "all/Laeufe", FAST)
    log_coco(tmp_path / "all/slow", SLOW)
    files = contents(tmp_path / "all")
    (tmp_path / "all/Laeufe").rename(tmp_path / "all/Läufe")
    expected = read(tmp_path / "all")
    forks = {f"__MACOSX/{Path(name).with_name('._' + Path(name).name)}": b"\0\5" for name in files}
    mac = zip_of(tmp_path / "mac.zip", files | forks | {".DS_Store": b"\0"})
    mac.write_bytes(mac.read_bytes().replace(b"Laeufe", "Läufe".encode()))  # without the UTF-8 flag
    crlf = {name.replace("/", "\\"): it.replace(b"\n", b"\r\n") for name, it in files.items()}
    windows = zip_of(tmp_path / "win.zip", {n.replace("ae", "#"): it for n, it in crlf.items()})
    windows.write_bytes(windows.read_bytes().replace(b"L#ufe", "Läufe".encode("cp437")))
    for packed in mac, windows:
        pd.testing.assert_frame_equal(read(packed), expected)


def test_a_tar_file_may_hold_links_and_macos_forks(tmp_path):
    log_coco(tmp_path / "run")
    expected = read(tmp_path / "run")
    (index,) = (tmp_path / "run").glob("*.info")
    os.link(index, tmp_path / "run/a-copy")
    index.with_name(f"._{index.name}").write_bytes(b"\0\5")
    (tmp_path / "run/source").symlink_to("../elsewhere")
    pd.testing.assert_frame_equal(read(pack(tmp_path / "run", ".tgz")), expected)
    index.with_name("more.info").symlink_to("../../elsewhere.info")
    with pytest.raises(InputError, match=r"more\.info is a link to a file that it lacks"):
        read(pack(tmp_path / "run", ".tgz"))


@pytest.mark.parametrize("suffix", [".tgz", ".ZIP"])
def test_damage_is_named_or_has_lost_nothing(tmp_path, suffix):
    log_coco(tmp_path / "all/a", FAST)
    log_coco(tmp_path / "all/b", SLOW)
    packed = pack(tmp_path / "all", suffix)
    content, whole = packed.read_bytes(), read(packed)
    for place in range(0, len(content), 23):
        flipped = content[:place] + bytes([content[place] ^ 0x55]) + content[place + 1 :]
        for damaged in content[:place], flipped:
            packed.write_bytes(damaged)
            try:
                outcome = read(packed).equals(whole)
            except InputError as error:
                outcome = str(packed) in str(error)
            assert outcome, place


def test_a_tar_file_that_is_cut_between_two_folders_is_refused(tmp_path):
    log_coco(tmp_path / "all/a")
    log_coco(tmp_path / "all/b")
    packed = pack(tmp_path / "all", ".tar")
    with tarfile.open(packed) as archive:
        end = archive.getmember("all/b").offset
    packed.write_bytes(packed.read_bytes()[:end])
    with pytest.raises(InputError, match="cut short"):
        read(packed)


def test_messages_name_the_file_inside_the_packed_one(tmp_path):
    log_coco(tmp_path / "run")
    files = {name: it for name, it in contents(tmp_path / "run").items() if ".dat" not in name}
    with pytest.raises(InputError, match=r"run\.zip/data_f1/\w+\.dat is missing"):
        read(zip_of(tmp_path / "run.zip", files))
    with pytest.raises(InputError, match=r"run\.zip holds no file named"):
        read(zip_of(tmp_path / "run.zip", {"notes.txt": ""}))
    with pytest.raises(InputError, match="lies outside it"):
        read(zip_of(tmp_path / "run.zip", {"../f1.info": ""}))


def test_a_changed_packed_file_outdates_what_was_loaded(tmp_path):
    log_coco(tmp_path / "run")
    dataset = ResultFoldersDataset(str(pack(tmp_path / "run", ".tgz")))
    before = dataset.dependencies().content()
    log_coco(tmp_path / "run/more")
    pack(tmp_path / "run", ".tgz")
    assert dataset.dependencies().has_changed_since(before)


def test_the_reference_data_of_cocopp_is_read_as_it_is_shipped(tmp_path):
    packed = Path(find_spec("cocopp").origin).with_name("refalgs") / "best2009-bbob.tar.gz"
    shutil.unpack_archive(packed, tmp_path)
    runs = read(packed)
    pd.testing.assert_frame_equal(runs, read(tmp_path))
    assert len(runs) == 24 * 6
