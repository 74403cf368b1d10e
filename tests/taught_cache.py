"""A pytest plug-in that keeps what `teach` learns, for other test files and later runs.

An entry is found by the lessons and the other arguments, by the source of every module of ours
that the learning imports, by the network's weights and by the libraries' versions. So a change to
any of those teaches again, and so does `--cache-clear`. A test's subprocesses teach for themselves.
"""

import hashlib
import pickle
import shutil
from importlib.metadata import PackageNotFoundError, version
from modulefinder import ModuleFinder
from pathlib import Path

import msgspec
import numpy as np
import pytest
from filelock import FileLock

ROOT = Path(__file__).resolve().parents[1]
LIBRARIES = "numpy", "scipy", "opencv-python-headless", "onnxruntime", "pillow"


@pytest.fixture(scope="session", autouse=True)
def _cached_teaching(request):
    from vision.pieces import piece_set

    with pytest.MonkeyPatch.context() as patch:
        if cache := getattr(request.config, "cache", None):
            folder = folder_for(code_digest("vision.pieces.finder"), cache.mkdir("taught"))
            patch.setattr(piece_set, "trained", cached(piece_set.trained, folder))
        yield


def cached(train, folder):
    """The last argument of `train` hears its progress, and hears the same from the cache."""

    def from_cache(*arguments):
        *given, progress = arguments
        file, shares = folder / _digest(msgspec.msgpack.encode(given, enc_hook=_plain)), []

        def report(share):
            shares.append(share)
            progress(share)

        with FileLock(file.with_suffix(".lock")):  # another worker may be teaching the same
            if not file.exists():
                learned = train(*given, report)
                file.with_suffix(".part").write_bytes(pickle.dumps((learned, shares)))
                file.with_suffix(".part").replace(file)
                return learned
            learned, shares = pickle.loads(file.read_bytes())
        for share in shares:
            progress(share)
        return learned

    return from_cache


def code_digest(module, root=ROOT):
    """Of that module, all under `root` that it imports, and the networks that lie beside them."""
    finder = ModuleFinder([str(root)])
    finder.import_hook(module)
    files = {Path(found.__file__) for found in finder.modules.values() if found.__file__}
    files |= {network for file in files for network in file.parent.glob("*.onnx")}
    versions = repr([*map(_version, LIBRARIES)]).encode()
    return _digest(versions + b"".join(file.read_bytes() for file in sorted(files)))


def folder_for(digest, parent):
    """What other code has taught is deleted."""
    for other in parent.iterdir():
        if other.name != digest:
            shutil.rmtree(other, ignore_errors=True)
    (parent / digest).mkdir(exist_ok=True)
    return parent / digest


def _plain(value):
    if isinstance(value, np.ndarray | np.generic):
        return value.shape, str(value.dtype), _digest(value.tobytes())
    raise NotImplementedError(type(value))


def _digest(raw):
    return hashlib.sha256(raw).hexdigest()[:24]


def _version(library):
    try:
        return version(library)
    except PackageNotFoundError:
        return None
