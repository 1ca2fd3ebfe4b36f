"""Starting the site, and saying where it is."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from arena import UsageError
from arena.cli.serve import announce
from arena.documents.site import Addresses
from arena.web.addresses import network_urls


def test_the_site_listens_only_on_loopback_unless_told_and_says_so(site):
    listening = [each.laddr for each in psutil.Process().net_connections() if not each.raddr]
    assert [host for host, port in listening if port == site.port] == ["127.0.0.1"]
    ada = site.visitor()
    assert "Only this computer can open the link" in ada.get(f"/t/{ada.deal()}").text


def test_a_port_in_use_and_a_wrong_limit_are_explained(arena, api, site):
    assert "in use" in arena.refuses("serve", "--port", site.port, status=1)
    assert "port" in arena.refuses("serve", "--port", 70000)
    for limits in ({"tabels": 1}, {"hints": "often"}):
        with pytest.raises(UsageError, match=r"tabels|often"):
            api.serve(port=0, limits=limits)


def test_on_a_network_the_real_cards_address_is_printed_first_with_a_qr_code(monkeypatch, capsys):
    """The network cards are made up, since a test may bind only 127.0.0.1."""
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.0.2.7", "eth0": "192.0.2.8"}
    addresses = {k: [SimpleNamespace(family=socket.AF_INET, address=v)] for k, v in cards.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    states = {name: SimpleNamespace(isup=name != "eth0") for name in cards}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert network_urls("127.0.0.1", 80) == []
    announce(Addresses(local="http://127.0.0.1:80", network=network_urls("0.0.0.0", 80)))
    printed = capsys.readouterr().out
    assert "http://192.0.2.7:80 or http://172.17.0.1:80, or scan" in printed
    assert printed.count("\u2588") > 100
