from datetime import timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.x509.oid import ExtendedKeyUsageOID

from companion.machine.certificate import Certificates

NOW, DAY = 1_800_000_000, 86_400


def served(folder, address="192.168.1.20", now=NOW):
    """As after a restart."""
    Certificates(folder).context(address, now)
    file = folder / f"{ip_address(address).packed.hex()}.pem"
    return x509.load_pem_x509_certificate(file.read_bytes())


def test_it_is_what_ios_asks_for(tmp_path):
    certificate = served(tmp_path)
    names, uses = (
        certificate.extensions.get_extension_for_class(kind).value
        for kind in (x509.SubjectAlternativeName, x509.ExtendedKeyUsage)
    )
    assert names.get_values_for_type(x509.IPAddress) == [ip_address("192.168.1.20")]
    assert [*uses] == [ExtendedKeyUsageOID.SERVER_AUTH]
    assert certificate.signature_hash_algorithm.name == "sha256"
    assert certificate.not_valid_after_utc - certificate.not_valid_before_utc <= timedelta(825)
    assert certificate.not_valid_before_utc.timestamp() < NOW


def test_it_outlasts_a_restart_and_a_visit_to_another_network(tmp_path):
    first = served(tmp_path)
    assert served(tmp_path, "10.0.0.7") != first == served(tmp_path, now=NOW + 400 * DAY)


def test_it_is_made_anew_when_it_runs_out_was_made_in_1970_or_is_damaged(tmp_path):
    made = [served(tmp_path, now=now) for now in (60, NOW, NOW + 797 * DAY)]
    next(tmp_path.iterdir()).write_text("-----BEGIN CERT")
    made.append(served(tmp_path, now=NOW + 797 * DAY))
    assert len({certificate.serial_number for certificate in made}) == 4
