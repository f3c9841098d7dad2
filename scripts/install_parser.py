"""Install spaCy's small English parser, which ot_pruned_eae and head match need."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

PARSER = "en_core_web_sm"


def from_github() -> bool:
    command = [sys.executable, "-m", "spacy", "download", PARSER]
    return subprocess.run(command, capture_output=True).returncode == 0


def from_conda_forge() -> bool:
    """For machines that do not reach GitHub. The packages of this name on PyPI are not spaCy's."""
    if shutil.which("micromamba") is None:
        return False
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "parser")
        command = ["micromamba", "create", "-qy", "--no-deps", "-p", str(prefix)]
        command += ["--override-channels", "-c", "conda-forge", f"spacy-model-{PARSER}=3.8"]
        subprocess.run(command, capture_output=True)
        # With no Python in the prefix, the package lands at its top.
        folders = list(prefix.glob(f"{PARSER}*"))
        for folder in folders:
            shutil.copytree(folder, Path(sysconfig.get_path("purelib"), folder.name))
    return bool(folders)


if __name__ == "__main__" and not (find_spec(PARSER) or from_github() or from_conda_forge()):
    print(
        f"Could not install {PARSER} by `spacy download` or micromamba. Head match is left out, "
        "and the configs of ot_pruned_eae will not train."
    )
