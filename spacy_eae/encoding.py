"""The encoding of a file that a user saved, among those that Excel and Notepad write."""

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def detect_encoding(data: bytes) -> str:
    """Name the encoding of some bytes. If none fits it is UTF-8, whose decoding then says where."""
    # Only now, since most runs read no sheet and no ontology file.
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, no_match_encoding="utf-8"
    )
    return found["encoding"] or "utf-8"
