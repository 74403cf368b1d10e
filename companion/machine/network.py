"""This machine's own addresses, read from its adapters. Nothing here sends anything.

The default route is no guide to where phones are: a VPN owns it, and a hotspot has none.
"""

import re
from enum import IntEnum
from ipaddress import IPv4Interface, IPv4Network, ip_address

import ifaddr
from msgspec import Struct

# Linux and macOS name an adapter by its kind. Windows gives its maker's description.
_VIRTUAL = re.compile(
    r"^(tun|tap|utun|wg|ppp|ipsec|gpd|zt|feth|docker|br-|veth|virbr|vbox|vmnet|vnic|lx[cd]|incus"
    r"|cni|podman|flannel|cali|dummy|ham\d|nordlynx|proton|cscotun|bridge1\d\d)"
    r"|vpn|tailscale|zerotier|wireguard|wintun|tap-|tunnel|hamachi|anyconnect|pangp|fortinet|warp"
    r"|hyper-v|vethernet|virtualbox|vmware|loopback|bluetooth",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^(wl|u?ap\d)|wi-?fi|wireless|wlan|802\.11", re.IGNORECASE)
_WIRED = re.compile(r"^(en|eth)|ethernet|gbe", re.IGNORECASE)
_MAC_HOTSPOT = IPv4Network(
    "192.168.2.0/24"
)  # Internet Sharing; other bridges hold virtual machines


class Kind(IntEnum):
    """The likeliest to have the phones on it comes first."""

    WIRELESS = 0
    WIRED = 1
    OTHER = 2
    VIRTUAL = 3
    """A VPN, or the network of containers or virtual machines."""


class Connection(Struct, frozen=True):
    address: IPv4Interface
    adapter: str
    kind: Kind


def connections() -> list[Connection]:
    """All but the loopback, with the one that phones most likely reach first."""
    try:
        adapters = ifaddr.get_adapters()
    except OSError:  # some containers do not tell
        return []
    found = []
    for adapter in adapters:
        for ip in (ip for ip in adapter.ips if isinstance(ip.ip, str)):
            address = IPv4Interface((ip.ip, ip.network_prefix))
            if not (address.ip.is_loopback or address.ip.is_link_local):
                kind = _kind(address, adapter.nice_name, ip.nice_name)
                found.append(Connection(address, ip.nice_name, kind))
    return sorted(found, key=_unlikeliness)


def addresses() -> list[IPv4Interface]:
    """Those at which a phone might reach it, the likeliest first."""
    found = connections()
    return [own.address for own in [c for c in found if c.kind != Kind.VIRTUAL] or found]


def facing(visitor: str) -> str | None:
    """The address that is on the same network as this visitor."""
    return next((str(own.ip) for own in addresses() if ip_address(visitor) in own.network), None)


def _kind(address: IPv4Interface, *names: str) -> Kind:
    if names[0].startswith("bridge") and address.network == _MAC_HOTSPOT:
        return Kind.WIRELESS
    for kind, pattern in (Kind.VIRTUAL, _VIRTUAL), (Kind.WIRELESS, _WIRELESS), (Kind.WIRED, _WIRED):
        if any(map(pattern.search, names)):
            return kind
    return Kind.VIRTUAL if address.network.num_addresses <= 2 else Kind.OTHER


def _unlikeliness(connection: Connection) -> tuple[bool, ...]:
    """A network that this machine runs comes after one that it has joined: phones on its hotspot
    reach all of its addresses, and those on the house's Wi-Fi only the one."""
    own, kind = connection.address, connection.kind
    return (
        kind == Kind.VIRTUAL,
        not own.ip.is_private,
        own.network.num_addresses <= 2,
        int(own.ip) == int(own.network.network_address) + 1,
        kind != Kind.WIRELESS,
        kind != Kind.WIRED,
        not str(own.ip).startswith("192.168."),
    )
