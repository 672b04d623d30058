"""Ranks this machine's addresses by how likely a phone in the room is to reach them. No packet is sent."""

import re
from collections.abc import Iterable
from ipaddress import IPv4Interface, IPv4Network

import ifaddr

# Linux and macOS name an interface by a prefix. Windows describes it in words.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|lxc|lxd|incus|cni|flannel|cali|podman|vbox|vmnet|vmenet|vnic|bridge\d|awdl|llw"
    r"|tun|tap|utun|wg|ppp|ipsec|zt|ham|nordlynx|proton|cscotun|gpd)"
    r"|virtual|vmware|hyper-v|vpn|tunnel|wireguard|wintun|tailscale|zerotier|anyconnect|bluetooth|loopback",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^(wl|en0$)|wi-?fi|wireless|wlan|802\.11", re.IGNORECASE)
_HOME_NETWORKS = [IPv4Network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]


def local_addresses() -> list[str]:
    """Return this machine's IPv4 addresses, best first, without loopback."""
    try:
        adapters = ifaddr.get_adapters()
    except OSError:  # Some sandboxes do not let a program list interfaces.
        return []
    return ranked(
        (adapter.nice_name, f"{ip.ip}/{ip.network_prefix}") for adapter in adapters for ip in adapter.ips if ip.is_IPv4
    )


def ranked(interfaces: Iterable[tuple[str, str]]) -> list[str]:
    """Return the addresses of pairs such as ("wlan0", "192.168.1.5/24"), best first."""
    parsed = [(name, IPv4Interface(address)) for name, address in interfaces]
    parsed.sort(key=lambda pair: _doubts(*pair))
    return list(dict.fromkeys(str(address.ip) for _, address in parsed if not address.ip.is_loopback))


def _doubts(name: str, address: IPv4Interface) -> tuple[int, ...]:
    """Return a sort key made of the reasons to doubt that phones can reach the address, gravest first."""
    home = next((rank for rank, network in enumerate(_HOME_NETWORKS) if address.ip in network), None)
    return (
        address.ip.is_link_local,  # It never got an address from a router.
        bool(_VIRTUAL.search(name)),
        address.network.prefixlen > 30,  # A network with no room for neighbours is a tunnel.
        home is None,
        not _WIRELESS.search(name),
        home or 0,
    )
