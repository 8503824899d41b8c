import errno
import socket
from ipaddress import IPv4Address

import ifaddr
from django.core.management import CommandError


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
    addresses = [
        IPv4Address(address.ip)
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        if address.is_IPv4
    ]
    usable = [str(each) for each in addresses if not (each.is_loopback or each.is_link_local)]
    # Home routers hand out 192.168 or 10; 172 is more often a container's bridge.
    return min(
        usable,
        key=lambda address: (not address.startswith("192.168."), not address.startswith("10.")),
        default=None,
    )
