"""Where other people can reach the site, as a link and as a QR code."""

import ipaddress
import socket
from dataclasses import dataclass

import psutil
import segno
from fastapi import Request
from markupsafe import Markup

VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "vethernet", "utun", "tun")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def network_urls(host: str, port: int) -> list[str]:
    """Return the addresses that other machines can use for a bound host, the likeliest first."""
    if not ipaddress.ip_address(host).is_unspecified:
        return [] if is_loopback(host) else [url_of(host, port)]
    stats = psutil.net_if_stats()
    found = [
        (name.casefold().startswith(VIRTUAL), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in stats and stats[name].isup
        if not (is_loopback(each.address) or ipaddress.ip_address(each.address).is_link_local)
    ]
    return [url_of(address, port) for _, address in sorted(found, key=lambda pair: pair[0])]


def reached_at(request: Request, network_url: str | None) -> str:
    """Return the site's address as the sender of a request should give it to others."""
    if network_url and is_loopback(request.url.hostname or ""):
        return network_url
    return str(request.base_url).rstrip("/")


def qr_code(url: str) -> segno.QRCode:
    return segno.make(url, micro=False)  # phones do not read the micro kind


@dataclass(frozen=True)
class Invitation:
    code: str
    site: str
    is_local: bool
    """Whether the link works only on the machine that serves it."""

    @classmethod
    def to(cls, code: str, request: Request, network_url: str | None) -> "Invitation":
        is_here = is_loopback(request.url.hostname or "")
        return cls(code, reached_at(request, network_url), is_here and not network_url)

    @property
    def link(self) -> str:
        return f"{self.site}/j/{self.code}"

    @property
    def picture(self) -> Markup:
        svg = qr_code(self.link).svg_inline(omitsize=True, light="#fff", border=3)
        return Markup(svg)
