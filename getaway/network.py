import errno
import re
import socket
from ipaddress import IPv4Address

import ifaddr
from django.core.management import CommandError

# The adapters of virtual machines, containers and VPNs: as Unix names them, and as Windows does.
_VIRTUAL = re.compile(
    r"^(vboxnet|vmnet|virbr|bridge1|docker|br-|veth|lx[cd]br|u?tun|tap|wg|zt|ppp|ipsec)"
    r"|virtual|vpn|tunnel|wintun|tailscale|zerotier",
    re.IGNORECASE,
)


def listen(port: int, *, lan: bool) -> socket.socket:
    try:
        return socket.create_server(("" if lan else "127.0.0.1", port), backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = f"Port {port} is already in use, perhaps by another Getaway."
        else:
            problem = (
                f"Cannot listen on port {port} (error {errno.errorcode.get(error.errno or 0)})."
            )
        raise CommandError(f"{problem} Choose another, such as --port 8080.") from None


def lan_address() -> str | None:
    """This machine's address on the home network."""
    usable = [
        (adapter.nice_name, str(address))
        for adapter in ifaddr.get_adapters()
        for address in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4)
        if not (address.is_loopback or address.is_link_local)
    ]
    return min(usable, key=lambda each: _unlikeliness(*each))[1] if usable else None


def _unlikeliness(adapter: str, address: str) -> tuple[bool, ...]:
    """A sort key. Home routers hand out 192.168 or 10; 172 is more often a container's bridge."""
    is_virtual = bool(_VIRTUAL.search(adapter))
    return is_virtual, not address.startswith("192.168."), not address.startswith("10.")
