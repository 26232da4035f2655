"""The peers: each is installed when a workload first asks for it, and named with its version."""

import importlib
import importlib.metadata
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from benchmark.harness import ROOT, Bench, Command, Skipped, capture, run

ON_DEMAND = {"tomotopy": "0.14.0", "topica": "0.62.0", "librosa": "0.11.0"}
LIBHMM_VERSION = "0.12.1"
MALLET_VERSION = "2.0.8"
PIP = [
    "-m",
    "pip",
    "install",
    "--quiet",
    "--disable-pip-version-check",
    "--root-user-action=ignore",
]


@dataclass(frozen=True)
class Program:
    name: str
    command: Command


def install(what: str, command: Command, remedy: str) -> None:
    try:
        run(command)
    except subprocess.CalledProcessError as error:
        raise Skipped(f"{what} could not be installed; {remedy}") from error


def setup_script(steps: str) -> Command:
    return ["bash", "-ec", f'source "$1"; {steps}', "bench", ROOT / "scripts/setup.sh"]


def from_debian(*packages: str) -> None:
    names = " ".join(packages)
    install(names, setup_script(f"need_packages {names}"), f"run apt-get install {names}")


def from_conda_forge(bench: Bench, package: str, version: str, otherwise: str) -> Path:
    """An environment that holds the package. It cannot be moved, so it has no draft."""
    prefix = bench.work.absolute() / package
    finished = bench.work / f"{package}-{version}.installed"
    if not finished.exists():
        conda = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
        if conda is None:
            raise Skipped(
                f"it needs {package} from conda-forge; "
                f"put micromamba, mamba or conda on the PATH, or {otherwise}"
            )
        print(f"bench: installing {package} into {prefix}", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        flags = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        create: Command = [conda, "create", *flags, "--prefix", prefix, f"{package}={version}"]
        install(package, create, f"try again, or {otherwise}")
        finished.touch()
    return prefix


def library(name: str) -> str:
    """The name and version of a Python package that is installed beside us."""
    return f"{name} {importlib.metadata.version(name)}"


def from_pypi(name: str) -> str:
    pinned = f"{name}=={ON_DEMAND[name]}"
    install(name, [sys.executable, *PIP, pinned], f"see why pip refuses {pinned}")
    importlib.invalidate_caches()
    return library(name)


def fasttext() -> Program:
    if shutil.which("fasttext") is None:
        from_debian("fasttext")
    if shutil.which("fasttext") is None:
        raise Skipped("it needs fastText 0.9.2; put `fasttext` on the PATH")
    try:
        packaged = capture(["dpkg-query", "-W", "-f", "${source:Upstream-Version}", "fasttext"])
    except (OSError, subprocess.CalledProcessError):
        return Program("fastText from the PATH", ["fasttext"])
    return Program(f"fastText {packaged.stdout.decode().partition('+')[0]}", ["fasttext"])


def turbo(bench: Bench, native: bool = True) -> Program:
    """The newest turbo. Compiling it for this CPU makes it faster than a plain install."""

    def build(folder: Path) -> None:
        from_debian("python3-dev")
        run([sys.executable, "-m", "venv", "--clear", folder])
        flags = [f"{name}=-O3 -march=native" for name in ("CFLAGS", "CXXFLAGS") if native]
        from_source = ["--no-cache-dir", "--no-binary=fasttext-turbo", "fasttext-turbo"]
        pip: Command = ["env", *flags, folder / "bin/python", *PIP, *from_source]
        install("fasttext-turbo", pip, "see why pip refuses it")

    folder = bench.prepared("turbo" if native else "turbo-plain", build)
    command: Command = [folder / "bin/python", Path(__file__).with_name("turbo.py")]
    version = capture([*command, "version"]).stdout.decode().strip()
    return Program(f"turbo {version}" + ("" if native else ", plain"), command)


def libhmm(bench: Bench) -> Program:
    """Its wheel needs Python 3.12 or later."""
    python = from_conda_forge(bench, "python", "3.13", "leave this workload out") / "bin/python"
    pinned = f"pylibhmm=={LIBHMM_VERSION}"
    install("pylibhmm", [python, *PIP, pinned], f"see why pip refuses {pinned}")
    return Program(f"pylibhmm {LIBHMM_VERSION}", [python, Path(__file__).with_name("libhmm.py")])


def chromhmm() -> Program:
    from_debian("chromhmm", "chromhmm-example")
    packaged = capture(["dpkg-query", "-W", "-f", "${source:Upstream-Version}", "chromhmm"])
    command: Command = ["java", "-Xmx2g", "-jar", "/usr/share/java/chromhmm.jar"]
    return Program(f"ChromHMM {packaged.stdout.decode().partition('+')[0]}", command)


def mallet(bench: Bench) -> Program:
    if shutil.which("mallet"):
        return Program("MALLET from the PATH", ["mallet"])
    prefix = from_conda_forge(bench, "mallet", MALLET_VERSION, "MALLET's own `mallet`")
    with_its_java = f"PATH={prefix}/bin:/usr/bin:/bin"
    return Program(f"MALLET {MALLET_VERSION}", ["env", with_its_java, prefix / "bin/mallet"])


def mallet_corpus(bench: Bench, name: str, documents: Iterable[list[str]]) -> Path:
    """The documents, whose words are numbers, as MALLET imports them."""

    def write(path: Path) -> None:
        text = bench.work / "mallet-documents.txt"
        text.write_text("".join(f"0 0 {' '.join(words)}\n" for words in documents))
        flags = ["--keep-sequence", "--token-regex", "[0-9]+"]
        run([*mallet(bench).command, "import-file", "--input", text, *flags, "--output", path])

    return bench.prepared(f"{name}.mallet", write)


def mpirun() -> Program:
    """Also builds lda-train-mpi, which a build without Open MPI leaves out."""
    if not all(map(shutil.which, ("mpirun", "lda-train-mpi"))):
        from_debian("libopenmpi-dev", "openmpi-bin")
        run(setup_script("configure; build_target tools"))
    if not all(map(shutil.which, ("mpirun", "lda-train-mpi"))):
        raise Skipped("it needs mpirun and lda-train-mpi; install Open MPI and its headers")
    version = capture(["mpirun", "--version"]).stdout.decode().splitlines()[0].split()[-1]
    return Program(f"Open MPI {version}", ["mpirun", "--allow-run-as-root", "--oversubscribe"])
