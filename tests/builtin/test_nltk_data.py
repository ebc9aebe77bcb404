import time
import zipfile
from pathlib import Path

import pytest

import rteframe
from rteframe_builtin import nltk_data
from tests.support import DEMO, write


def zip_of_rte3(folder="nltk_data"):
    Path(folder, "corpora").mkdir(parents=True)
    with zipfile.ZipFile(Path(folder, "corpora/rte.zip"), "w") as archive:
        archive.write(DEMO / "demo_train.xml", "rte/rte3_dev.xml")
        archive.write(DEMO / "demo_test.xml", "rte/rte3_test.xml")


def test_a_corpus_is_found_as_a_zip(cli, no_corpora):
    zip_of_rte3()
    assert cli.json("run", "--data", "rte3")["id"] == cli.json("run")["id"]


def test_a_missing_corpus_is_downloaded_once(cli, no_corpora, monkeypatch):
    monkeypatch.setattr("nltk.downloader.Downloader.info", lambda *_: None)
    monkeypatch.setattr("nltk.downloader.Downloader.download", lambda self, *_, **__: zip_of_rte3(self.download_dir))
    assert {"name": "rte3", "available": False}.items() <= next(
        d for d in cli.json("data") if d["name"] == "rte3"
    ).items()
    assert "downloading NLTK's 'rte'" in cli("data", "fetch", "rte3").err
    assert not cli("run", "--data", "rte3").err


def test_a_download_that_is_cut_short_leaves_no_corpus(no_corpora, monkeypatch):
    def download(name, folder):
        write(folder / "corpora/rte.zip", "half")
        raise OSError("the line went dead")

    monkeypatch.setattr(nltk_data, "_download", download)
    with pytest.raises(rteframe.ResourceError, match="the line went dead"):
        nltk_data.RTE.locate()
    assert not nltk_data.RTE.available()


@pytest.mark.parametrize(("fault", "reason"), [("refusal", "proxy refused"), ("silence", "no answer within")])
def test_a_failed_download_gives_its_reason_and_both_ways_out(cli, no_corpora, monkeypatch, fault, reason):
    def info(*_):
        if fault == "refusal":
            raise OSError("proxy refused")
        time.sleep(5)

    monkeypatch.setattr("nltk.downloader.Downloader.info", info)
    monkeypatch.setattr(nltk_data, "_ANSWER_SECONDS", 1)
    error = cli("run", "--data", "rte3", status=1).err
    assert all(words in error for words in (reason, "rteframe data fetch rte", "conda-forge"))
