"""This machine's own addresses, read from its adapters. Nothing here sends anything."""

from ipaddress import IPv4Interface, ip_address

import ifaddr


def addresses() -> list[IPv4Interface]:
    """Those at which a phone might reach it."""
    try:
        adapters = ifaddr.get_adapters()
    except OSError:  # some containers do not tell
        return []
    own = (
        IPv4Interface((ip.ip, ip.network_prefix))
        for adapter in adapters
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    )
    return [address for address in own if not (address.is_loopback or address.is_link_local)]


def facing(visitor: str) -> str | None:
    """The address that is on the same network as this visitor."""
    return next((str(own.ip) for own in addresses() if ip_address(visitor) in own.network), None)
