"""Every kind of model saves, loads and pickles in the ways that Python programs expect."""

import gzip
import pickle
import re
import resource
import tempfile
from pathlib import Path
from types import SimpleNamespace

import latent
import pytest
from labelled import SMALL, labelled_lines, write_lines
from planted_topics import COUNTS


@pytest.fixture(scope="module", params=["fasttext", "gensim", "sklearn", "hmmlearn"])
def kind(request, tmp_path_factory):
    """A loaded model, the bytes of its file, and its class's functions."""
    folder = tmp_path_factory.mktemp("kind")
    if request.param == "fasttext":
        text = write_lines(folder / "text", labelled_lines(200, 1))
        model = latent.fasttext.train_supervised(text, **SMALL | {"maxn": 3, "bucket": 100_000})
    elif request.param == "gensim":
        model = latent.LdaMulticore([list(enumerate(row)) for row in COUNTS], 9, passes=1)
    elif request.param == "sklearn":
        model = latent.LatentDirichletAllocation(9, max_iter=1).fit(COUNTS)
    else:
        model = latent.hmm.CategoricalHMM(3, n_iter=2).fit(COUNTS.reshape(-1, 1)[:999])
    save = getattr(type(model), "save", None) or type(model).save_model
    load = getattr(type(model), "load", latent.fasttext.load_model)
    save(model, folder / "model")
    whole = (folder / "model").read_bytes()
    return SimpleNamespace(model=model, whole=whole, save=save, load=load, name=request.param)


def test_a_loaded_model_may_be_pickled_over_its_own_file(kind, tmp_path):
    path = tmp_path / "model"
    path.write_bytes(kind.whole)
    model = kind.load(path)
    kind.save(model, tmp_path / "before")
    with open(path, "wb") as file:
        pickle.dump(model, file)
    kind.save(pickle.loads(path.read_bytes()), tmp_path / "after")
    assert (tmp_path / "after").read_bytes() == (tmp_path / "before").read_bytes()
    assert not re.search(rb"latent[.\w]*\._", path.read_bytes())  # A private module may be renamed.


@pytest.mark.parametrize(("suffix", "unpack"), [("", bytes), (".gz", gzip.decompress)])
def test_a_temporary_file_that_is_held_open_gets_the_model(kind, tmp_path, suffix, unpack):
    with tempfile.NamedTemporaryFile(suffix=suffix, dir=tmp_path) as file:
        kind.save(kind.model, file.name)
        assert unpack(file.read()) == kind.whole


@pytest.mark.parametrize("before", [b"", b"older"])
def test_a_save_that_fails_leaves_the_file_as_it_was(kind, tmp_path, before):
    path = tmp_path / "model"
    path.write_bytes(before)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(latent.Error, match="File too large"):
            kind.save(kind.model, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == before


def test_a_dash_names_a_file(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError if kind.name == "fasttext" else FileNotFoundError):
        kind.load("-")
    kind.save(kind.model, "-")
    assert Path("-").read_bytes() == kind.whole
    assert type(kind.load("-")) is type(kind.model)
