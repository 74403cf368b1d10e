"""The self-signed certificate of the camera's port. A browser films only on HTTPS.

A phone remembers that its owner accepted one certificate at one address. So each address has its
own, which is kept until it runs out: visiting another network brings no new warning at home.
"""

import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from basics.files import write_whole

# iOS refuses a certificate that lasts over 825 days, names no address or is not for servers.
LIFETIME = timedelta(days=800)
BACKDATED = timedelta(days=2)  # for a phone whose clock is behind
LAST_DAYS = timedelta(days=2)  # it is renewed by then, so that it never runs out in mid-game


class Certificates:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loaded: dict[str, tuple[x509.Certificate, ssl.SSLContext]] = {}

    def context(self, address: str, now: float) -> ssl.SSLContext:
        """For a connection that came in at this address of this machine."""
        moment = datetime.fromtimestamp(now, UTC)
        file = self._folder / f"{ip_address(address).packed.hex()}.pem"
        loaded = self._loaded.get(address) or _read(file)
        if loaded is None or not _holds(loaded[0], moment):
            write_whole(file, _made(address, moment))
            file.chmod(0o600)
            loaded = _read(file)
            assert loaded
        self._loaded[address] = loaded
        return loaded[1]


def _read(file: Path) -> tuple[x509.Certificate, ssl.SSLContext] | None:
    with suppress(OSError, ValueError):  # missing or damaged: it is only made anew
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(file)
        return x509.load_pem_x509_certificate(file.read_bytes()), context
    return None


def _holds(certificate: x509.Certificate, now: datetime) -> bool:
    return certificate.not_valid_before_utc <= now < certificate.not_valid_after_utc - LAST_DAYS


def _made(address: str, now: datetime) -> bytes:
    """The certificate and its private key, as PEM."""
    key, serial = ec.generate_private_key(ec.SECP256R1()), x509.random_serial_number()
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Table Referee")])
    names = [x509.IPAddress(ip_address(address))]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), serial)
        .not_valid_before(now - BACKDATED)
        .not_valid_after(now - BACKDATED + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return certificate.public_bytes(pem) + private
