"""The types under which files are served, whatever this machine believes of them."""

import mimetypes


def use_standard_types() -> None:
    """Python lets the Windows registry overrule its own table. There, `.js` can be `text/plain`,
    and a browser then runs none of the pages' scripts."""
    for suffix, kind in mimetypes.MimeTypes().types_map[True].items():
        mimetypes.add_type(kind, suffix)
