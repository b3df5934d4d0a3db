"""Keeps requests away from private addresses, whoever supplied the URL."""

import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

# NAT64, and the old "compatible" and "translated" forms, hold an IPv4 address in the last bits.
_CARRIERS = tuple(map(ip_network, ("64:ff9b::/96", "::/96", "::ffff:0:0:0/96")))
# These networks are not global, though some Python versions say that they are.
_LOCAL = tuple(map(ip_network, ("192.0.0.0/24", "64:ff9b:1::/48", "fec0::/10")))


class PrivateAddress(OSError):
    """The guard refused. The text never varies, or aiohttp would merge several into an OSError."""

    def __init__(self, address: str) -> None:
        super().__init__("private address")
        self.address = address


class Guard:
    def __init__(self, allowed_networks: Iterable[str]) -> None:
        self._allowed = [ip_network(network) for network in allowed_networks]

    def permits(self, text: str) -> bool:
        written = ip_address(text)
        address = _unwrapped(written)
        if any(address in network or written in network for network in self._allowed):
            return True
        return (
            address.is_global and not address.is_multicast and not any(address in n for n in _LOCAL)
        )

    def open_socket(self, info: tuple[int, int, int, str, tuple[Any, ...]]) -> socket.socket:
        """Check the address when connecting, since IP literals skip DNS and its answers change."""
        family, kind, protocol, _, (address, *_) = info
        if not self.permits(address):
            raise PrivateAddress(address)
        return socket.socket(family, kind, protocol)


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    if isinstance(address, IPv4Address):
        return address
    if any(address in network for network in _CARRIERS):
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.ipv4_mapped or address.sixtofour or (address.teredo or (None, address))[1]
