"""Put a corpus's three splits in one folder, with a manifest of their files and formats."""

import filecmp
import hashlib
import json
import shutil
import tarfile
from pathlib import Path
from urllib.request import urlopen

from spacy_eae.cli.common import run_script
from spacy_eae.cli.convert import convert
from spacy_eae.corpora.atomic import atomic_write, write_text
from spacy_eae.corpora.wikievents import find_coref_file
from spacy_eae.errors import EAEError

SPLITS = ("train", "dev", "test")
MANIFEST = "manifest.json"
# The name of a user's corpus, and the shares into which one that has no splits is divided.
OWN, SHARES = "own", "80/10/10"
WIKIEVENTS_URL = "https://gen-arg-data.s3.us-east-2.amazonaws.com/wikievents/data"
RAMS_URL = "https://nlp.jhu.edu/rams/RAMS_1.0c.tar.gz"
WIKIEVENTS_SHA256 = {
    "dev": "74a6cbef44c44f1add6882e54f0a966f0f1a35cc260f3079de1fe4312eabe285",
    "test": "9885c0d94e4099d202a9f568c98c353055d600041f48f5fa96bcd569cc496c02",
}
# Where a folder may hold a split, and in what format; the first that exists is taken.
LAYOUTS = {
    "sample": [("{}.jsonl", "jsonl")],
    "wikievents": [("{}.jsonl", "wikievents"), ("windowed/{}.jsonl", "tabeae")],
    "rams": [
        ("{}.jsonlines", "rams"),
        ("data/{}.jsonlines", "rams"),
        ("{}.partial.jsonlines.gz", "rams"),
    ],
}


def main(corpus: str, output: Path, source: str = "") -> None:
    if corpus == OWN:
        return convert_own_corpus(source, output)
    if corpus not in LAYOUTS:
        raise EAEError(f"Unknown corpus '{corpus}'. Choose from {', '.join(LAYOUTS)}, or {OWN}.")
    folder = Path(source).expanduser() if source else fetch(corpus, output.parent / "official")
    found = {split: find_split(folder, corpus, split) for split in SPLITS}
    output.mkdir(parents=True, exist_ok=True)
    for split, (path, format) in found.items():
        unchanged = copy_if_changed(path, output / path.name)
        if format == "wikievents" and (coref := find_coref_file(path)).is_file():
            copy_if_changed(coref, find_coref_file(output / path.name))
        print(f"{split}: {path} ({format}{', unchanged' if unchanged else ''})")
    manifest = {split: [path.name, format] for split, (path, format) in found.items()}
    write_text(output / MANIFEST, json.dumps(manifest))


def copy_if_changed(path: Path, copy: Path) -> bool:
    """Copy a file, and tell whether the copy was there already."""
    if not (unchanged := copy.exists() and filecmp.cmp(path, copy, shallow=False)):
        with atomic_write(copy) as temporary:
            shutil.copyfile(path, temporary)
    return unchanged


def convert_own_corpus(source: str, output: Path) -> None:
    """Take a folder with the three splits, or else split one corpus, in any format of `convert`."""
    if not source:
        raise EAEError(f"The corpus '{OWN}' needs --vars.source: a file, or a folder.")
    path = Path(source).expanduser()
    entries = sorted(path.iterdir()) if path.is_dir() else []
    # A brat folder's own files may be named so too, and Label Studio's config lies by its tasks.
    entries = [entry for entry in entries if entry.suffix.lower() not in (".txt", ".ann", ".xml")]
    found = {s: [e for e in entries if e.name.lower().partition(".")[0] == s] for s in SPLITS}
    if not any(found.values()):
        convert(path, output, split=SHARES, to="spacy", force=True)
    elif faulty := [split for split, own in found.items() if len(own) != 1]:
        names = ", ".join(entry.name for entry in found[faulty[0]]) or "none"
        raise EAEError(f"{path} needs one file or folder named {faulty[0]}, and has {names}.")
    else:
        for split, (entry,) in found.items():
            convert(entry, output / f"{split}.spacy", force=True)
    write_text(output / MANIFEST, json.dumps({s: [f"{s}.spacy", "jsonl"] for s in SPLITS}))


def find_split(folder: Path, corpus: str, split: str) -> tuple[Path, str]:
    # TabEAE cut its dev and test windows around the gold arguments, so they are never scored.
    choices = [
        (folder / name.format(split), format)
        for name, format in LAYOUTS[corpus]
        if split == "train" or format != "tabeae"
    ]
    for path, format in choices:
        if path.is_file():
            return path, format
    raise EAEError(f"No {split} split: looked for {', '.join(str(path) for path, _ in choices)}.")


def fetch(corpus: str, cache: Path) -> Path:
    """The folder with the official files, downloaded unless they are there."""
    if corpus == "sample":
        return Path("assets/sample")
    folder = cache / corpus
    folder.mkdir(parents=True, exist_ok=True)
    if corpus == "wikievents":
        for split in SPLITS:
            name = f"{split}.jsonl"
            download(f"{WIKIEVENTS_URL}/{name}", folder / name, WIKIEVENTS_SHA256.get(split))
            coref = find_coref_file(folder / name)
            download(f"{WIKIEVENTS_URL}/coref/{coref.name}", coref)
    else:
        download(RAMS_URL, folder / "rams.tar.gz")
        unpack_splits(folder / "rams.tar.gz", folder)
    return folder


def download(url: str, path: Path, sha256: str | None = None) -> None:
    if path.exists():
        return
    try:
        with urlopen(url, timeout=60) as response:
            content = response.read()
    except OSError as error:
        raise EAEError(
            f"Cannot download {url} ({error}). Fetch the corpus another way, and name its "
            "folder with --vars.source."
        ) from None
    if sha256 is not None and (actual := hashlib.sha256(content).hexdigest()) != sha256:
        raise EAEError(f"{url} has the SHA-256 {actual}, not {sha256}. It was not kept.")
    with atomic_write(path) as temporary:
        temporary.write_bytes(content)


def unpack_splits(archive: Path, folder: Path) -> None:
    wanted = tuple(f"/data/{split}.jsonlines" for split in SPLITS)
    try:
        with tarfile.open(archive) as tar:
            for member in tar:
                if member.name.endswith(wanted) and (file := tar.extractfile(member)):
                    with atomic_write(folder / Path(member.name).name) as temporary:
                        temporary.write_bytes(file.read())
    except (tarfile.TarError, EOFError):
        raise EAEError(f"{archive} is damaged. Delete it, and run the step again.") from None


if __name__ == "__main__":
    run_script(main)
