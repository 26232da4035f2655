"""What the parts of the Python package share."""

import subprocess
import sys

import latent


def test_the_version_is_that_of_the_tools():
    assert latent.__version__ in subprocess.check_output(["ft-predict", "--version"], text=True)


def test_importing_the_package_imports_no_peer():
    script = "import sys, latent.fasttext; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "latent._core" in modules
    assert not {"gensim", "hmmlearn", "scipy", "sklearn"} & set(modules)


def test_the_parts_are_listed_and_need_no_import_of_their_own():
    script = "import latent; print(*dir(latent)); [getattr(latent, name) for name in dir(latent)]"
    names = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"Error", "LatentDirichletAllocation", "LdaMulticore", "fasttext", "hmm"} <= set(names)
