"""A directory of made inputs, each of which is made only once."""
import hashlib
import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import make_profiles
import make_pytorch
import make_traces


def identity(argument: object) -> object:
    """A file stands for its present contents."""
    if not isinstance(argument, Path):
        return argument
    return [(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns)
            for file in make_profiles.files_of(argument)]


def flush(path: Path) -> None:
    """So that the disk is not busy with a new input while it is timed."""
    with path.open("rb") as file:
        os.fdatasync(file.fileno())


@dataclass
class MadeInputs:
    directory: Path

    def get(self, name: str, make: Callable[..., None], *arguments: object) -> Path:
        """What `make(*arguments, path)` writes at a path that ends in `name`.

        Its folder is named after all that it depends on, so a stale input is never reused.
        """
        digest = hashlib.md5(repr([make.__name__, *map(identity, arguments)]).encode())
        for module in make_traces, make_profiles, make_pytorch:
            digest.update(Path(module.__file__).read_bytes())
        folder = self.directory / f"{name.partition('.')[0]}-{digest.hexdigest()[:8]}"

        if not folder.exists():
            self.directory.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix="unfinished-", dir=self.directory) as temporary:
                unfinished = Path(temporary, folder.name)
                unfinished.mkdir()
                make(*arguments, unfinished / name)
                if (unfinished / name).is_file():
                    flush(unfinished / name)
                unfinished.rename(folder)
        return folder / name
