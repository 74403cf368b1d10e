"""A network camera's address, from what people type or paste."""

import os
import re
import unicodedata

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "tcp", "udp")
RTSP_PORTS = ("554", "8554")

_WITH_SCHEME = re.compile(rf"({'|'.join(SCHEMES)})\s*(?::\s*[/\\]*|//)\s*(\S+)", re.IGNORECASE)
_WITHOUT = re.compile(
    r"(?://)?((?:[^\s/@]+@)?(?P<host>[a-z0-9][a-z0-9.-]*|\[[0-9a-f:]+\])"
    r"(?::(?P<port>\d{1,5}))?(?P<path>[/?]\S*)?)",
    re.IGNORECASE,
)
_SURE_HOST = re.compile(r"\d+(\.\d+){3}|\[.*|localhost|.*\.(local|lan|home)", re.IGNORECASE)
_PI_CAMERA = re.compile(r"picamera(:\d)?", re.IGNORECASE)


def stream_address(typed: str) -> str | None:
    """`Http://…`, `192.168.1.7:8080/video` and the like as an address; None if it is not one."""
    visible = "".join(c for c in typed if unicodedata.category(c) != "Cf")
    text = visible.strip().strip("\"'“”‘’<>").strip()
    if found := _WITH_SCHEME.fullmatch(text):
        return f"{found[1].lower()}://{found[2]}"
    if _PI_CAMERA.fullmatch(text) or not (found := _WITHOUT.fullmatch(text)):
        return None
    host, port = found["host"], found["port"]
    if port or _SURE_HOST.fullmatch(host) or ("." in host and found["path"]):
        return f"{'rtsp' if port in RTSP_PORTS else 'http'}://{found[1]}"
    return None


def as_meant(source: str) -> str:
    """The address that was meant, unless the source is a file here or no address at all."""
    address = stream_address(source)
    return address if address and not os.path.exists(source) else source  # noqa: PTH110 (never raises)
