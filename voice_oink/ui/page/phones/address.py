"""Which of this machine's addresses phones are to reach, and taking a port there."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import ifaddr

from voice_oink.errors import OinkError

Address = IPv4Address | IPv6Address

# The likeliest first: home routers give out the first, and containers and VPNs like the others.
_HOME_NETWORKS = [ip_network(one) for one in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_VIRTUAL = re.compile(
    r"^(br-|bridge|docker|lxc|lxd|ppp|tap|tun|utun|veth|virbr|wg|zt)|vbox|virtual|vmnet|vpn",
    re.IGNORECASE,
)


def home_addresses() -> list[Address]:
    """This machine's addresses on a home network, the likeliest first."""
    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), rank, IPv4Address(one.ip))
        for adapter in ifaddr.get_adapters()
        for one in adapter.ips
        for rank, network in enumerate(_HOME_NETWORKS)
        if isinstance(one.ip, str) and IPv4Address(one.ip) in network
    ]
    return [address for *_, address in sorted(found)]


def address_for(typed: str) -> Address:
    """The one that was typed or, for none, the home network's."""
    if not (typed := typed.strip()):
        if found := home_addresses():
            return found[0]
        raise OinkError(
            "This computer is on no home network. Put it on the same Wi-Fi as the phones, "
            "or on one phone's hotspot. It needs no internet."
        )
    with suppress(ValueError):
        address = ip_address("127.0.0.1" if typed.lower() == "localhost" else typed.strip("[]"))
        if not (address.is_unspecified or address.is_multicast):
            return address
    raise _not_ours(typed)


def listen_for_phones(address: Address, port: int) -> socket.socket:
    """Take last time's port or, if that can't be had, a free one."""
    family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
    for wanted in dict.fromkeys([port, 0]):
        with suppress(OSError, OverflowError):
            return socket.create_server((str(address), wanted), family=family)
    raise _not_ours(str(address))


def _not_ours(typed: str) -> OinkError:
    ours = " or ".join(map(str, home_addresses())) or "192.168.1.20"
    return OinkError(
        f"Phones can't be let in at {typed[:60]!r}. Give one address that this computer has, "
        f"such as {ours}, or give --phones with none."
    )
